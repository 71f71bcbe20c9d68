"""What the text of a cell means: a blank, a number, or yes or no."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

MISSING_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#null!", "\\n", "."}
)
"""Not recorded, in any column. `None` is not among them: it is a level, as in mobility."""

_DASHES = frozenset({"-", "--", "–", "—"})
YES_NO = dict.fromkeys(
    ("1", "y", "yes", "t", "true", "x", "✓", "✔", "ja", "oui", "si", "sí", "sim", "wahr", "vrai"),
    1.0,
) | dict.fromkeys(
    ("0", "n", "no", "f", "false", "none", "nein", "non", "nee", "não", "falsch", "faux"), 0.0
)

_WHOLE = re.compile(r"([+-]?\d+)[.,]0*")
_LOOKALIKES = str.maketrans(
    "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}",
    "   ",
    "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}",
)
_AS_TYPED = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")
_SPACES = "' ’"
_NUMBER = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group}{_SPACES}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][+-]?\d{1,3})?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", group + _SPACES) for mark, group in (".,", ",.")}


def trimmed(text: str) -> str:
    """Text without the spaces around it, spelt one way where several ways look the same."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_LOOKALIKES)
    return text.strip()


def word(text: str) -> str:
    """Text as it is looked up: ` Yes.` is `yes`, and `1.0` is `1`."""
    text = unicodedata.normalize("NFKC", trimmed(text)).casefold()
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text.removesuffix(".")


def is_blank(text: str) -> bool:
    """Whether a cell that should hold a number or an answer says that there is none."""
    text = trimmed(text).casefold()
    return text in MISSING_WORDS or text in _DASHES


def number(text: str, mark: str = ".") -> float | None:
    """The number in trimmed text whose decimal mark is `mark`; None if it holds none."""
    if not text.isascii():
        text = text.translate(_AS_TYPED)
    if not _NUMBER[mark].fullmatch(text):
        return None
    value = float(text.translate(_PLAIN[mark]))
    return value if abs(value) < np.inf else None


def measurement(text: str) -> float | None:
    """A clinical reading, perhaps with its unit. None is in the thousands, so `3,5` is 3.5."""
    text = trimmed(text).casefold().removesuffix("mm").removesuffix("%").rstrip()
    return number(text, "," if "," in text else ".")


def numbers(texts: Sequence[str], mark: str) -> np.ndarray | None:
    """Trimmed texts as numbers, NaN for blanks; None if any of them is something else."""
    found = []
    for text in texts:
        value = number(text, mark)
        if value is None and not is_blank(text):
            return None
        found.append(value)
    return np.array(found, dtype=float)
