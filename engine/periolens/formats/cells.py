"""The values of findings and patient fields, from the ways that people write them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from periolens.exam import FINDINGS, Status
from periolens.exam.findings import Finding
from periolens.exam.teeth import CHART, SITES
from periolens.formats.columns import squashed
from periolens.formats.grid import Grid
from periolens.formats.names import SITE_SPELLINGS
from periolens.formats.options import Options
from periolens.formats.problems import Problems
from periolens.formats.values import YES_NO, is_blank, measurement, trimmed, word

_USUAL_CODES = (-999, -99, -9, -8, -1, 8, 9, 77, 88, 97, 98, 99, 777, 888, 999, 9999)
_GRADES = {"none": 0, "no": 0, "i": 1, "ii": 2, "iii": 3}


class CellError(ValueError):
    """What is wrong with one cell, and the remedy."""


@dataclass(frozen=True)
class Coded:
    """Cells as codes into `values`, whose last is the blank."""

    codes: np.ndarray
    values: np.ndarray

    def __getitem__(self, cells: Any) -> np.ndarray:
        return np.asarray(self.values.take(self.codes[cells], mode="clip"))


@dataclass(frozen=True)
class Scale:
    """What a field may hold: some words, and numbers within `limits` if it has them."""

    label: str
    remedy: str
    words: dict[str, Any]
    limits: tuple[float, float] | None = None
    is_whole: bool = False

    def parse(self, text: str) -> Any:
        value = measurement(text)
        if self.limits and value is not None:
            if self.limits[0] <= value <= self.limits[1] and not (self.is_whole and value % 1):
                return value
        elif (key := _key(text)) in self.words:
            return self.words[key]
        raise CellError(f"'{trimmed(text)[:40]}' is not {self.label}. {self.remedy}")


def _key(text: str) -> str:
    return word(text).replace("_", " ").replace("-", " ")


def _scale(finding: Finding) -> Scale:
    blank = "or leave it blank if it was not recorded."
    label = f"a value for {finding.label}"
    if finding.levels:
        words: dict[str, Any] = {level: place for place, level in enumerate(finding.levels)}
        words |= YES_NO if "yes" in words else {"perio": 1, "periodontal": 1, "none": None}
        return Scale(label, f"Use {', '.join(finding.levels)}, {blank}", words)
    limits = (finding.lowest, finding.highest)
    if finding.highest == 3:
        words = _GRADES | (YES_NO if finding.column == "plaque" else {})
        return Scale(label, f"Use 0, 1, 2 or 3, {blank}", words, limits, is_whole=True)
    unit = "mm" if finding.name.endswith("_mm") else "per cent"
    remedy = f"Use {finding.lowest:g} to {finding.highest:g} {unit}, {blank}"
    return Scale(f"a possible {finding.label}", remedy, {}, limits)


def _words(**meanings: str) -> dict[str, str]:
    return {word: level for level, words in meanings.items() for word in [level, *words.split(",")]}


_STATUSES = {name: name for name in CHART["statuses"]} | _words(
    missing="absent,extracted,lost",
    root="root fragment,retained root",
    unexamined="not examined",
    unerupted="impacted",
)
_SMOKING = _words(
    never="never smoker,never smoked",
    former="former smoker,ex,ex smoker,past",
    current="current smoker,smoker,yes",
)
_SEX = _words(female="f,w,woman", male="m,man")
_IF_PRESENT = {text: Status.PRESENT if yes else Status.MISSING for text, yes in YES_NO.items()}
_IF_MISSING = {text: Status.MISSING if yes else Status.PRESENT for text, yes in YES_NO.items()}

SCALES = {finding.column: _scale(finding) for finding in FINDINGS.values()} | {
    "margin": _scale(FINDINGS["rec_mm"]),
    "status": Scale(
        "a tooth's status",
        f"Use {', '.join(CHART['statuses'][1:])} or unexamined.",
        {text: Status[name.upper()] for text, name in _STATUSES.items()},
    ),
    "is_present": Scale("yes or no", "Use 1 or 0.", _IF_PRESENT),
    "is_missing": Scale("yes or no", "Use 1 or 0.", _IF_MISSING),
    "age": Scale("an age", "Use 0 to 120 years.", {}, (0, 120)),
    "cigarettes_per_day": Scale("a number of cigarettes", "Use 0 to 200.", {"none": 0}, (0, 200)),
    "hba1c": Scale("an HbA1c in per cent", "Use 2 to 25; 53 mmol/mol is 7.0%.", {}, (2, 25)),
    "diabetes": Scale(
        "a value for diabetes", "Use yes or no.", YES_NO | {"type 1": 1.0, "type 2": 1.0}
    ),
    "smoking": Scale("a smoking status", "Use never, former or current.", _SMOKING),
}


def parse_sex(text: str) -> str:
    """No rule rests on it, so any other word or code is kept as it is written."""
    return _SEX.get(word(text), trimmed(text))


def parse_site(text: str) -> int:
    if (site := SITE_SPELLINGS.get(squashed(text))) is None:
        raise CellError(f"'{trimmed(text)[:40]}' is not a site. Use {', '.join(SITES)}.")
    return SITES.index(site)


def parse_column(
    grid: Grid, name: str, parse: Callable[[str], Any], problems: Problems, dtype: Any = np.float32
) -> Coded:
    """Parse each distinct text once. Bad cells are reported, and are blank in the result."""
    column = grid.columns[name]
    values: list[Any] = [None] * (len(column.texts) + 1)
    faults = {}
    for code, text in enumerate(column.texts):
        try:
            values[code] = None if is_blank(text) else parse(text)
        except CellError as error:
            faults[code] = str(error)
    if faults:
        rows = np.flatnonzero(np.isin(column.codes, list(faults)))
        problems.add(grid, rows, name, lambda place: faults[column.codes[rows[place]]])
    return Coded(column.codes, np.array(values, dtype=dtype))


def parse_field(
    grid: Grid, name: str, field: str, options: Options, problems: Problems, dtype: Any = np.float32
) -> Coded:
    """A column on its field's scale, with the user's codes for "not recorded" blank."""
    scale, labels = SCALES[field], grid.columns[name].labels
    anywhere, if_impossible = missing_codes(options, field, name)
    # A small code, such as 9 for bleeding, must not blank a 9 mm pocket unless `pd=9` says so.
    anywhere |= {code for code in if_impossible if abs(code) > 40}
    # SPSS may hold 1 for "yes" and 2 for "no", so a label that we know comes first.
    known = {
        text: scale.words[key] for text, it in labels.items() if (key := _key(it)) in scale.words
    }
    is_recoded = any(measurement(text) != value for text, value in known.items())

    def parse(text: str) -> Any:
        value = measurement(text)
        if value in anywhere:
            return None
        if text in known:
            return known[text]
        try:
            if is_recoded and scale.is_whole:
                raise CellError(
                    f"'{labels.get(text, text)}' is unknown, and the other labels show that the "
                    f"codes are not the grades. {scale.remedy}"
                )
            return scale.parse(text)
        except CellError:
            if value in if_impossible:
                return None
            if value in _USUAL_CODES:
                problems.suspected_codes.add(f"{value:g}")
            raise

    return parse_column(grid, name, parse, problems, dtype)


def missing_codes(options: Options, *names: str) -> tuple[set[float], set[float]]:
    """The codes given for one of these names, as in `pd=9`, and those given for all columns."""
    named, general = set(), set()
    for entry in filter(None, (options.missing_codes or "").split(",")):
        name, _, text = entry.rpartition("=")
        if not name:
            general.add(measurement(text) or 0)
        elif squashed(name) in map(squashed, names):
            named.add(measurement(text) or 0)
    return named, general
