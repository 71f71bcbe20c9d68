"""Which exam each row belongs to, and what is said of that exam's patient."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam.exams import RISK_FACTORS
from periolens.formats.cells import Coded, missing_codes, parse_column, parse_field, parse_sex
from periolens.formats.dates import parse_dates
from periolens.formats.grid import Column, Grid
from periolens.formats.header import Header
from periolens.formats.names import OF_EXAM
from periolens.formats.options import Options
from periolens.formats.problems import Problems
from periolens.formats.tables import text_series, typed_series
from periolens.formats.values import MISSING_WORDS, trimmed, word

_EMPTY = frozenset({""})  # NA may be a patient's initials.
_NO_VALUE = MISSING_WORDS | {"#div/0!", "#value!", "#num!", "#ref!", "#name?"}
_ROUNDED = re.compile(r"\s*\d([.,]\d{1,5})?E\+1\d\s*")


@dataclass(frozen=True)
class Groups:
    """Rows in groups. `starts` marks the rows whose group is not that of the row above."""

    of_row: np.ndarray
    starts: np.ndarray
    count: int

    @classmethod
    def of(cls, of_row: np.ndarray, count: int) -> "Groups":
        return cls(of_row, _changes(of_row), count)

    def one_each(self, cells: Coded) -> tuple[Coded, np.ndarray]:
        """Each group's first value that is not blank, and the rows that start to differ from it."""
        # Rows that repeat the one above say nothing new, and nearly all do.
        rows = np.flatnonzero(self.starts | _changes(cells.codes))
        same = pd.factorize(cells.values)[0]
        rows = rows[(same[cells.codes[rows]] >= 0) & (self.of_row[rows] >= 0)]
        groups, codes = self.of_row[rows], cells.codes[rows]
        chosen = np.full(self.count, len(cells.values) - 1, dtype=cells.codes.dtype)
        is_first = ~pd.Series(groups).duplicated().to_numpy()
        chosen[groups[is_first]] = codes[is_first]
        return Coded(chosen, cells.values), rows[same[chosen[groups]] != same[codes]]


def _changes(codes: np.ndarray) -> np.ndarray:
    return np.concatenate([[True], codes[1:] != codes[:-1]])


def _texts(column: Column, blanks: frozenset[str]) -> Coded:
    texts = [None if text.casefold() in blanks else text for text in map(trimmed, column.texts)]
    return Coded(column.codes, np.array([*texts, None], dtype=object))


def _spelt_one_way(labels: Coded) -> Coded:
    """`Baseline` on one row and `baseline` on the next must not split an exam."""
    first: dict[str, str] = {}
    texts = [text and first.setdefault(word(text), text) for text in labels.values]
    return Coded(labels.codes, np.array(texts, dtype=object))


def read_identity(
    grid: Grid, header: Header, options: Options, problems: Problems
) -> tuple[Groups, pd.DataFrame]:
    """The exams, in the order in which the file first names them."""
    keys = {
        field: parse_dates(grid, own, options, problems)
        if field == "date"
        else _texts(grid.columns[own], MISSING_WORDS if field == "visit" else _EMPTY)
        for field, own in header.identity.items()
    }
    if "patient" in keys:
        _check_rounded(grid, header.identity["patient"], problems)
    if "visit" in keys:
        keys["visit"] = _spelt_one_way(keys["visit"])
    if header.layout == "wide":
        return _row_each(grid, header, keys, problems)
    starts = np.zeros(len(grid), dtype=bool)
    starts[0] = True
    for key in keys.values():
        starts |= _changes(key.codes)
    heads = np.flatnonzero(starts)
    exam = np.zeros(len(heads), dtype=np.int64)
    for key in keys.values():
        same = pd.array(key.values, dtype="str").factorize()[0] + 1
        exam = pd.factorize(exam * (len(same) + 1) + same[key.codes[heads]])[0]
    firsts = heads[np.unique(exam, return_index=True)[1]]
    of_row = np.repeat(exam.astype(np.int32), np.diff(heads, append=len(grid)))
    return Groups(of_row, starts, len(firsts)), _frame(keys, firsts)


def _check_rounded(grid: Grid, own: str, problems: Problems) -> None:
    """Excel saves a number of 12 digits or more in a CSV file as 1.23457E+11."""
    column = grid.columns[own]
    if "E+" in "".join(column.texts):
        is_rounded = np.array([bool(_ROUNDED.fullmatch(text)) for text in column.texts])
        remedy = (
            "Excel has rounded this number, so different patients may now share it. Go back to "
            "the original, and format the column as text."
        )
        problems.add(grid, np.flatnonzero(is_rounded[column.codes]), own, remedy)


def _frame(keys: dict[str, Coded], rows: np.ndarray) -> pd.DataFrame:
    columns = {field: pd.array(key[rows], dtype="str") for field, key in keys.items()}
    return pd.DataFrame(columns, index=range(len(rows)))


def _row_each(
    grid: Grid, header: Header, keys: dict[str, Coded], problems: Problems
) -> tuple[Groups, pd.DataFrame]:
    rows = np.arange(len(grid))
    info = _frame(keys, rows)
    if "patient" in info:
        problems.add(
            grid,
            np.flatnonzero(info.duplicated() & info["patient"].notna()),
            header.identity["patient"],
            "This exam has a row above too. Remove one, or tell them apart by a date or a visit.",
        )
    elif len(grid) > 1:
        info.insert(0, "patient", [f"row {row}" for row in grid.rows])
    return Groups.of(rows, len(rows)), info


def read_patient_fields(
    grid: Grid, header: Header, exams: Groups, options: Options, problems: Problems
) -> dict[str, pd.Series]:
    """Age, smoking and the like, from one row of the exam or from all."""
    found = {}
    for field in RISK_FACTORS:
        if own := header.column(field):
            cells = _patient_field(grid, own, field, options, problems)
            chosen, differing = exams.one_each(cells)
            remedy = f"This exam has another {field} above. Give one, on one row or on all."
            problems.add(grid, differing, own, remedy)
            is_text = field in ("sex", "smoking")
            found[field] = pd.Series(chosen[:], dtype="str" if is_text else float)
    return found


def _patient_field(grid: Grid, own: str, field: str, options: Options, problems: Problems) -> Coded:
    if field != "sex":
        return parse_field(grid, own, field, options, problems, object)
    labels = grid.columns[own].labels
    return parse_column(grid, own, lambda text: parse_sex(labels.get(text, text)), problems, object)


def read_covariates(
    grid: Grid, header: Header, exams: Groups, options: Options, problems: Problems
) -> dict[str, pd.Series]:
    """The other columns, where they hold one value an exam."""
    found, varying = {}, []
    for own in header.others:
        column = grid.columns[own]
        chosen, differing = exams.one_each(_texts(column, _NO_VALUE))
        if len(differing):
            varying.append(own)
            continue
        # A column that the mapping made a covariate must not pass for the field it is named like.
        name = f"{own} (covariate)" if own in (*OF_EXAM, "tooth", "status", "note") else own
        by_exam = Column(chosen.codes, [text or "" for text in chosen.values], column.labels)
        try:
            typed = typed_series(Grid(grid.name, {own: by_exam}, grid.rows, grid.decimal_mark), own)
            found[name] = _without_codes(typed, own, options)
        except InputError:
            problems.notices.append(
                f"{grid.name}: {own} was kept as text, since its commas or full stops could mark "
                "decimals or thousands."
            )
            found[name] = text_series(by_exam)
    if varying:
        problems.notices.append(
            f"{grid.name}: not used, being neither a finding that Periolens knows nor one value "
            f"an exam: {', '.join(varying)}."
        )
    return found


def _without_codes(values: pd.Series, own: str, options: Options) -> pd.Series:
    """A covariate has no limits, so a code must lie beyond its other values, or be named for it."""
    if not (options.missing_codes and pd.api.types.is_numeric_dtype(values)):
        return values
    named, general = missing_codes(options, own)
    is_code = values.isin(general) & ~values.between(0, 40)
    others = values[~is_code]
    return values.mask(values.isin(named) | (is_code & ~values.between(others.min(), others.max())))
