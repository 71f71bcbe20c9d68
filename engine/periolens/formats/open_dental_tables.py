"""Open Dental's tables as checked frames. Several files of one table are the API's pages."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.cells import CellError, Scale, parse_column
from periolens.formats.dates import date_order, parse_dates, readings
from periolens.formats.grid import Grid
from periolens.formats.options import Options
from periolens.formats.problems import Problems
from periolens.formats.values import word
from periolens.plurals import counted

SITE_VALUES = ("MBvalue", "Bvalue", "DBvalue", "MLvalue", "Lvalue", "DLvalue")
_VALUES = ["ToothValue", *SITE_VALUES]
_KEY = ["PerioExamNum", "SequenceType", "IntTooth"]
_MARKS = {
    "periomeasure": _KEY,
    "perioexam": ["PerioExamNum", "PatNum", "ExamDate"],
    "toothinitial": ["PatNum", "ToothNum", "InitialType"],
    "patient": ["PatNum", "Birthdate", "Gender"],
}


class Kind(IntEnum):
    """`SequenceType`."""

    MOBILITY = 0
    FURCATION = 1
    MARGIN = 2
    MGJ = 3
    PROBING = 4
    SKIP = 5
    FLAGS = 6


_API_KINDS = ("mobility", "furcation", "gingmargin", "mgj", "probing", "skiptooth", "bleeding")
_HIGHEST = {Kind.MOBILITY: 3, Kind.FURCATION: 4, Kind.PROBING: 20, Kind.MARGIN: 20, Kind.FLAGS: 15}
_REMEDY = "Export the table again, unchanged."
_KIND = Scale(
    "a SequenceType",
    _REMEDY,
    {name: kind for kind, name in enumerate(_API_KINDS)} | {"bleedsupplaqcalc": 6, "cal": 7},
    (0, 7),
    is_whole=True,
)
_NUMBER = Scale("a whole number", _REMEDY, {}, (-1, 2**53), is_whole=True)
_TOOTH = Scale("a tooth", "IntTooth is Universal 1 to 32.", {}, (1, 32), is_whole=True)
_INITIAL_TYPES = {"0": 0, "missing": 0, "2": 2, "primary": 2}
_YEAR = re.compile(r"\d{4}")
_SEXES = {"0": "male", "male": "male", "1": "female", "female": "female"}


def _holds(grid: Grid, table: str) -> bool:
    return all(map(grid.find, _MARKS[table]))


def is_open_dental(grid: Grid) -> bool:
    return grid.find("tooth") is None and any(_holds(grid, table) for table in _MARKS)


def _column(
    grid: Grid, name: str, parse: Callable[[str], Any], problems: Problems, dtype: Any = float
) -> np.ndarray:
    if (own := grid.find(name)) is None:
        raise InputError(f"{grid.name} has no column {name}. {_REMEDY}")
    return parse_column(grid, own, parse, problems, dtype)[:]


def _patients(grid: Grid, problems: Problems) -> Any:
    """As numbers, so that the tables join however each was saved."""
    numbers = _column(grid, "PatNum", lambda text: f"{_NUMBER.parse(text):.0f}", problems, object)
    return pd.array(numbers, dtype="str")


def _read(
    grids: Sequence[Grid], table: str, columns: Callable[[Grid], dict[str, Any]]
) -> pd.DataFrame | None:
    """All pages of a table. Each row has the `page`, among `grids`, and the `row` it came from."""
    pages = [
        pd.DataFrame(columns(grid)).assign(page=page, row=range(len(grid)))
        for page, grid in enumerate(grids)
        if _holds(grid, table)
    ]
    return pd.concat(pages, ignore_index=True) if pages else None


def _report(
    grids: Sequence[Grid], rows: pd.DataFrame, column: str, problem: str, problems: Problems
) -> None:
    for page, positions in rows.groupby("page")["row"]:
        is_new = ~problems.is_bad(grids[page])[positions]
        problems.add(grids[page], positions.to_numpy()[is_new], column, problem)


def read_visits(grids: Sequence[Grid], options: Options, problems: Problems) -> pd.DataFrame | None:
    visits = _read(
        grids,
        "perioexam",
        lambda grid: {
            "PerioExamNum": _column(grid, "PerioExamNum", _NUMBER.parse, problems),
            "patient": _patients(grid, problems),
            "date": pd.array(
                parse_dates(grid, grid.find("ExamDate") or "", options, problems)[:], dtype="str"
            ),
        },
    )
    if visits is None:
        return None
    visits = visits.drop_duplicates(["PerioExamNum", "patient", "date"])
    clash = visits.duplicated("PerioExamNum", keep=False)
    _report(
        grids,
        visits[clash],
        "PerioExamNum",
        "This exam has two patients or dates. Keep one.",
        problems,
    )
    is_blank = visits[["PerioExamNum", "patient", "date"]].isna().any(axis=1)
    _report(
        grids,
        visits[is_blank],
        "PerioExamNum",
        f"Its number, patient or date is blank. {_REMEDY}",
        problems,
    )
    visits = visits.assign(is_bad=clash | is_blank, length=visits["patient"].str.len())
    return visits.sort_values(["length", "patient", "date", "PerioExamNum"]).dropna(
        subset="PerioExamNum"
    )


def read_measures(grids: Sequence[Grid], problems: Problems) -> pd.DataFrame | None:
    """NaN stands where Open Dental has -1."""
    scales = {"PerioExamNum": _NUMBER, "SequenceType": _KIND, "IntTooth": _TOOTH}
    scales |= dict.fromkeys(_VALUES, _NUMBER)
    rows = _read(
        grids,
        "periomeasure",
        lambda grid: {name: _column(grid, name, it.parse, problems) for name, it in scales.items()},
    )
    if rows is None:
        return None
    rows[_VALUES] = rows[_VALUES].where(rows[_VALUES] >= 0)
    for name in _KEY:
        _report(grids, rows[rows[name].isna()], name, f"It is blank. {_REMEDY}", problems)
    for kind, highest in _HIGHEST.items():
        for name in ["ToothValue"] if kind == Kind.MOBILITY else SITE_VALUES:
            values = rows[name].where(rows["SequenceType"] == kind)
            is_high = (values > highest) & ~((kind == Kind.MARGIN) & values.between(100, 120))
            problem = f"{kind.name.title()} goes up to {highest}. Correct it in Open Dental."
            _report(grids, rows[is_high], name, problem, problems)
    twins = rows[rows.duplicated(_KEY, keep=False)].drop_duplicates([*_KEY, *_VALUES])
    problem = "This exam has rows for the same tooth and type that disagree. Remove the wrong one."
    _report(grids, twins[twins.duplicated(_KEY, keep=False)], "IntTooth", problem, problems)
    return rows


def without_bad_exams(
    grids: Sequence[Grid], rows: pd.DataFrame, visits: pd.DataFrame, problems: Problems
) -> pd.DataFrame:
    exams = rows["PerioExamNum"]
    problem = "This exam is not in the perioexam table. Export that table for the same patients."
    _report(grids, rows[~exams.isin(visits["PerioExamNum"])], "PerioExamNum", problem, problems)
    is_bad = np.concatenate([problems.is_bad(it) for it in grids if _holds(it, "periomeasure")])
    bad = set(exams[is_bad].dropna()) | set(visits["PerioExamNum"][visits["is_bad"]])
    problems.n_left_out += len(bad)
    if n_empty := int((~visits["PerioExamNum"].isin(exams)).sum()):
        problems.notices.append(
            f"Open Dental: left out {counted(n_empty, 'exam')} with no readings."
        )
    return rows[exams.notna() & ~exams.isin(bad)].copy()


def read_initial_teeth(grids: Sequence[Grid], problems: Problems) -> pd.DataFrame | None:
    """Each patient's missing (0) and primary (2) teeth. Letters and extra teeth are not ours."""

    def tooth(text: str) -> float | None:
        try:
            return float(_TOOTH.parse(text))
        except CellError:
            return None

    teeth = _read(
        grids,
        "toothinitial",
        lambda grid: {
            "patient": _patients(grid, problems),
            "tooth": _column(grid, "ToothNum", tooth, problems),
            "kind": _column(grid, "InitialType", lambda it: _INITIAL_TYPES.get(word(it)), problems),
        },
    )
    if teeth is None:
        return None
    _report(grids, teeth[teeth["patient"].isna()], "PatNum", f"It is blank. {_REMEDY}", problems)
    return teeth[["patient", "tooth", "kind"]].dropna()


def read_patients(
    grids: Sequence[Grid], options: Options, problems: Problems
) -> pd.DataFrame | None:
    """Birth date and sex by `PatNum`. Open Dental's 0001-01-01 is no date."""

    def born(grid: Grid) -> Any:
        own = grid.find("Birthdate") or ""
        possible = {text: readings(text) for text in grid.columns[own].texts}
        order = date_order(grid, own, options, possible)
        days = _column(grid, own, lambda text: possible[text].get(order), problems, object)
        return pd.array(days, dtype="str")

    patients = _read(
        grids,
        "patient",
        lambda grid: {
            "patient": _patients(grid, problems),
            "born": born(grid),
            "has_century": _column(grid, "Birthdate", lambda it: bool(_YEAR.search(it)), problems),
            "sex": pd.array(
                _column(grid, "Gender", lambda it: _SEXES.get(word(it)), problems, object),
                dtype="str",
            ),
        },
    )
    return None if patients is None else patients.drop_duplicates("patient").set_index("patient")
