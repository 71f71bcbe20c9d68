"""Classes, CDC/AAP category, stage and grade for any number of exams."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from periolens.assessment import caveats, tables
from periolens.assessment.caveats import STRUCTURE, Caveat
from periolens.clinical.cdc_aap import MILD, cdc_aap
from periolens.clinical.dentition import (
    any_tooth,
    count_teeth,
    named,
    natural_teeth,
    on_teeth,
    worst,
)
from periolens.clinical.grading import UNKNOWN, grading
from periolens.clinical.signs import signs_of_disease
from periolens.clinical.staging import PERIODONTITIS, staging
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.latent.posterior import MISSING
from periolens.profiles import stability as trials
from periolens.profiles.items import INDICES, ppc_items, tpc_items
from periolens.profiles.model import (
    PersonModel,
    ToothModel,
    shipped_person_model,
    shipped_tooth_model,
)
from periolens.progress import Progress, silent

_BLOCK_SIZE = 8192


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Arrays with a row an exam. A code is a position in a tuple of names; -1 is undetermined.

    Attributes
    ----------
    posterior : ndarray of shape (n, n_classes)
        NaN for a mouth with no class.
    ppc, runner_up, structural_ppc : integer ndarray
        Codes in `model.letters`. The last is the class from teeth, loss and depth alone.
    observed : boolean ndarray of shape (n, 7)
        Which of `INDICES` the class rests on.
    cdc_aap, case, extent, stage, grade : integer ndarray
        Codes in `CATEGORIES`, `CASES`, `EXTENTS`, `STAGES` and `GRADES` of `periolens.clinical`.
    caveat_bits : integer ndarray
        Read them with `caveats` and `has`.
    """

    exams: Exams
    model: PersonModel
    chosen_tooth_model: ToothModel | None
    without: tuple[str, ...]
    stability: trials.Stability | None
    posterior: np.ndarray
    ppc: np.ndarray
    runner_up: np.ndarray
    structural_ppc: np.ndarray
    observed: np.ndarray
    teeth: np.ndarray
    deepest_mm: np.ndarray
    cdc_aap: np.ndarray
    case: np.ndarray
    stage: np.ndarray
    extent: np.ndarray
    grade: np.ndarray
    caveat_bits: np.ndarray

    def __len__(self) -> int:
        return len(self.ppc)

    def __repr__(self) -> str:
        return f"Scores(n={len(self)}, model={self.model.name!r})"

    def caveats(self, row: int = 0) -> list[Caveat]:
        return caveats.unpacked(self.caveat_bits[row])

    def has(self, *any_of: Caveat) -> np.ndarray:
        return caveats.has_any(self.caveat_bits, any_of)

    @property
    def provisional(self) -> np.ndarray:
        return self.has(*caveats.PROVISIONAL)

    @property
    def tooth_model(self) -> ToothModel:
        return self.chosen_tooth_model or shipped_tooth_model()

    @property
    def tpc(self) -> np.ndarray:
        """Codes in `tooth_model.letters`, of shape (n, 32). Computed on first use."""
        return self._tooth_classes[0]

    @property
    def tpc_probability(self) -> np.ndarray:
        return self._tooth_classes[1]

    @cached_property
    def _tooth_classes(self) -> tuple[np.ndarray, np.ndarray]:
        codes, probabilities = [], []
        for block in _blocks(self.exams):
            posterior = self.tooth_model.posterior(tpc_items(block, self.without))
            codes.append(_most_probable(posterior))
            probabilities.append(highest(posterior))
        return np.concatenate(codes), np.concatenate(probabilities)

    def to_frame(self) -> pd.DataFrame:
        """A row an exam: the columns of `periolens score`."""
        return tables.exam_table(self)

    def teeth_frame(self) -> pd.DataFrame:
        """A row for each natural tooth, in Universal numbering."""
        return tables.tooth_table(self)


def score(
    exams: Exams,
    *,
    without: Collection[str] = (),
    model: PersonModel | None = None,
    tooth_model: ToothModel | None = None,
    stability: bool = False,
    progress: Progress = silent,
) -> Scores:
    """Score exams with whatever was recorded. What cannot be told is blank, with a caveat.

    Parameters
    ----------
    without : collection of str
        Indices to leave out of the classes, such as `("bop", "gi")`. The rules still see them.
    model, tooth_model : optional
        Class parameters in place of the shipped reconstruction.
    stability : bool
        Also try each class against simulated re-probings and other reconstructions.
    """
    model = model or shipped_person_model()
    without = (without,) if isinstance(without, str) else tuple(without)
    parts: list[dict[str, np.ndarray]] = []
    for block in _blocks(exams):
        progress(len(parts) * _BLOCK_SIZE / max(len(exams), 1), "Scoring")
        parts.append(_score_block(block, model, without))
    firmness = (
        trials.stability(exams, model, without=without, progress=progress) if stability else None
    )
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Scores(exams, model, tooth_model, without, firmness, **arrays)


def _blocks(exams: Exams) -> list[Exams]:
    return [exams] if len(exams) <= _BLOCK_SIZE else list(exams.blocks(_BLOCK_SIZE))


def _score_block(
    exams: Exams, model: PersonModel, without: tuple[str, ...]
) -> dict[str, np.ndarray]:
    recorded = ppc_items(exams)
    items = ppc_items(exams, without) if without else recorded
    posterior = model.posterior(items)
    flags = caveats.obstacles(exams, recorded, posterior)
    posterior[np.logical_or.reduce(list(flags.values()))] = np.nan
    ppc = _most_probable(posterior)
    observed = any_tooth((items != MISSING).reshape(-1, 32)).reshape(-1, len(INDICES))

    category, stages, grades = cdc_aap(exams), staging(exams), grading(exams)
    deepest_mm = worst(on_teeth(highest(exams.pd_mm), natural_teeth(exams)))
    has_signs = any_tooth(np.logical_or.reduce(list(signs_of_disease(exams).values())))
    diseased = has_signs | (category.category >= MILD) | (stages.stage >= 3)
    flags |= caveats.gaps(exams, without)
    flags |= caveats.of_class(exams, named(model.class_names, ppc), observed, diseased)
    flags |= caveats.of_category(category, flags)
    flags |= caveats.of_workshop(exams, stages, grades, has_signs | (deepest_mm >= 4))
    return {
        "posterior": posterior,
        "ppc": ppc,
        "runner_up": _most_probable(posterior - 2 * np.eye(len(model.letters))[ppc]),
        "structural_ppc": _structural_class(items, observed, ppc, model),
        "observed": observed,
        "teeth": np.where(any_tooth(exams.status > 0), count_teeth(exams.present), np.nan),
        "deepest_mm": deepest_mm,
        "cdc_aap": category.category,
        "case": stages.case,
        "stage": stages.stage - 1,
        "extent": stages.extent,
        "grade": np.where(stages.case == PERIODONTITIS, grades.grade, UNKNOWN),
        "caveat_bits": caveats.packed(flags),
    }


def _structural_class(
    items: np.ndarray, observed: np.ndarray, ppc: np.ndarray, model: PersonModel
) -> np.ndarray:
    others = [index not in STRUCTURE for index in INDICES]
    was_probed = observed[:, [INDICES.index("ial"), INDICES.index("pd")]].any(axis=1)
    structural = ppc
    if observed[:, others].any():
        items = items.copy()
        items[:, others] = MISSING
        structural = _most_probable(model.posterior(items))
    return np.where(was_probed & (ppc >= 0), structural, -1)


def _most_probable(posterior: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(posterior[..., 0]), -1, posterior.argmax(axis=-1)).astype(np.int8)
