"""Which teeth the clinical rules count, and their readings."""

import numpy as np

from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR


def natural_teeth(exams: Exams) -> np.ndarray:
    """Teeth and retained roots, of shape (n, 32)."""
    return np.asarray(exams.present | exams.marked(Status.ROOT))


def counted_teeth(exams: Exams) -> np.ndarray:
    """The natural teeth that case definitions and indices count: all but third molars."""
    return np.asarray(natural_teeth(exams) & ~IS_THIRD_MOLAR)


def unexamined_teeth(exams: Exams) -> np.ndarray:
    """Teeth that may or may not be there, third molars aside, of shape (n, 32)."""
    return np.asarray(exams.marked(Status.UNEXAMINED) & ~IS_THIRD_MOLAR)


def gone_teeth(exams: Exams) -> np.ndarray:
    """Teeth that are gone, whether replaced or not, of shape (n, 32)."""
    gone = (Status.MISSING, Status.IMPLANT, Status.PONTIC, Status.DENTURE)
    return np.asarray(np.logical_or.reduce([exams.marked(how) for how in gone]))


def lost_teeth(exams: Exams) -> np.ndarray:
    """The teeth gone that count as tooth loss: all but third molars."""
    return np.asarray(gone_teeth(exams) & ~IS_THIRD_MOLAR)


def lost_to_periodontitis(exams: Exams) -> np.ndarray:
    """The `lost_teeth` with that reason recorded, of shape (n, 32)."""
    reason = FINDINGS["loss_reason"].levels.index("periodontitis")
    return np.asarray(lost_teeth(exams) & (exams.loss_reason == reason))


def on_teeth(values: np.ndarray, teeth: np.ndarray) -> np.ndarray:
    """Values of shape (n, 32) or (n, 32, 6), blanked outside the marked `teeth`."""
    with np.errstate(invalid="ignore"):
        blank = np.float32(0) / teeth  # 0 or NaN, in a tenth of the time of `np.where`.
    return np.asarray(values + (blank if values.ndim == 2 else blank[..., None]))


def worst(values: np.ndarray) -> np.ndarray:
    """Each mouth's greatest value, from shape (n, 32); NaN where none is recorded."""
    # Tooth by tooth is several times faster than mouth by mouth.
    return np.asarray(np.fmax.reduce(np.asfortranarray(values), axis=1))


def count_teeth(teeth: np.ndarray) -> np.ndarray:
    """How many teeth are marked in each mouth, from booleans of shape (n, 32)."""
    # Counting the bits of a mouth's one word is six times faster than a sum over so short an axis.
    return np.bitwise_count(np.packbits(teeth).view(np.uint32)).astype(int)


def any_tooth(teeth: np.ndarray) -> np.ndarray:
    """Whether each mouth has a marked tooth, from booleans of shape (n, 32)."""
    return np.asarray(count_teeth(teeth) > 0)


def on_two_apart(teeth: np.ndarray) -> np.ndarray:
    """Whether two of the marked teeth are not neighbours. Of any three, two never are.

    Teeth 16 and 17 are third molars, so the step from one arch to the other is never marked.
    """
    n_teeth = count_teeth(teeth)
    has_neighbours = (teeth[:, 1:] & teeth[:, :-1]).any(axis=1)
    return np.asarray((n_teeth >= 3) | ((n_teeth == 2) & ~has_neighbours))


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and NaN where there is no whole."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def named(names: tuple[str, ...], codes: np.ndarray) -> np.ndarray:
    """The names at the positions `codes`; empty text for -1."""
    return np.asarray(np.array([*names, ""], dtype=object)[codes])
