"""Rows that a blank or mistyped patient or date has parted from their exam."""

import numpy as np
import pandas as pd

from periolens.formats.grid import Grid
from periolens.formats.header import Header
from periolens.formats.identity import Groups
from periolens.formats.problems import Problems
from periolens.plurals import counted

_FEW_TEETH = 2
_TIMES_LARGER = 3
_ROWS_NAMED = 10


def check_identity(
    grid: Grid,
    header: Header,
    exams: Groups,
    info: pd.DataFrame,
    is_whole_mouth: np.ndarray,
    problems: Problems,
) -> None:
    """Rows that lack their patient or date would split an exam, and its teeth would seem lost."""
    for field, own in header.identity.items():
        is_named = info[field].notna()
        if is_named.all():
            continue
        if field == "patient" or "patient" not in info:
            has_named_kin = is_named.any()
        else:
            has_named_kin = info["patient"].isin(info["patient"][is_named])
        is_stray = (~is_named & has_named_kin).to_numpy() & ~is_whole_mouth
        if is_stray.any():
            rows = np.flatnonzero(is_stray[exams.of_row] & ~problems.is_bad(grid))
            remedy = f"It is blank, so the row belongs to no exam. Give the {field} on every row."
            problems.add(grid, rows, own, remedy)


def check_spellings(
    grid: Grid,
    header: Header,
    exams: Groups,
    info: pd.DataFrame,
    has_row: np.ndarray,
    problems: Problems,
) -> None:
    """`ab1` and `AB1` may be two people, but hardly if they share one mouth's teeth out."""
    if "patient" not in info:
        return
    partial = info[~has_row.all(axis=1) & info["patient"].notna()]
    alike = partial.assign(patient=partial["patient"].str.lower().str.removesuffix(".0"))
    alike = alike[alike.duplicated(keep=False)]
    is_split = np.zeros(exams.count, dtype=bool)
    for _, twins in alike.groupby(list(alike), dropna=False):
        is_split[twins.index] = has_row[twins.index].sum(axis=0).max() == 1
    if is_split.any():
        problems.add(
            grid,
            np.flatnonzero(is_split[exams.of_row] & exams.starts),
            header.identity["patient"],
            "Other teeth of this exam have the patient written another way. Write it one way.",
        )


def check_enclosed(
    grid: Grid, header: Header, exams: Groups, rows: np.ndarray, problems: Problems
) -> None:
    """A few rows amid those of another exam, which has no rows for just those teeth or sites.

    `rows` has each exam's row for each tooth or site, or -1.
    """
    heads = np.flatnonzero(exams.starts)
    heads = heads[np.diff(exams.of_row[heads], prepend=-1) != 0]
    exam, length = exams.of_row[heads], np.diff(heads, append=len(grid))
    runs = 1 + np.flatnonzero(exam[:-2] == exam[2:])
    runs = runs[length[runs - 1] + length[runs + 1] >= _TIMES_LARGER * length[runs]]
    # Sorted by tooth or shuffled, exams come in many runs, and small ones lie amid the others.
    n_runs, n_rows = np.bincount(exam), np.bincount(exam, length)[exam[runs]]
    is_slip = (n_rows == length[runs]) | (n_rows > _TIMES_LARGER * length[runs])
    for run in runs[is_slip & (n_runs[exam[runs]] <= 2) & (n_runs[exam[runs - 1]] <= 4)]:
        start, end, own = heads[run], heads[run + 1], rows[exam[run]]
        places, is_bad = (own >= start) & (own < end), problems.is_bad(grid)
        if (rows[exam[run - 1], places] >= 0).any() or not (places.any() or is_bad[start]):
            continue
        columns = " or ".join(header.identity.values())
        remedy = (
            "The rows above and below are of another exam, which lacks this row. Correct the "
            f"{columns}; if this is an exam of its own, move it out from between them."
        )
        problems.add(grid, start + np.flatnonzero(~is_bad[start:end]), columns, remedy)
        is_bad[start - 1] = True  # The exam that it left must not be scored without it.


def notice_tiny(grid: Grid, exams: Groups, rows_a_tooth: int, problems: Problems) -> None:
    """Anywhere else, a mistyped row looks the same as a mouth with one tooth."""
    heads = np.flatnonzero(exams.starts)
    exam = exams.of_row[heads]
    n_rows = np.bincount(exam, np.diff(heads, append=len(grid)))
    is_tiny = n_rows <= min(_FEW_TEETH * rows_a_tooth, n_rows.max() / _TIMES_LARGER)
    if not is_tiny.any():
        return
    firsts = heads[np.unique(exam, return_index=True)[1]][is_tiny]
    if len(rows := grid.rows[firsts[~problems.is_bad(grid)[firsts]]]):
        named = ", ".join(map(str, rows[:_ROWS_NAMED])) + " and others" * (len(rows) > _ROWS_NAMED)
        problems.notices.append(
            f"{grid.name}: very few rows make up {counted(len(rows), 'exam')}, at row {named}. "
            "Check the patient and date there: if one is mistyped, another exam lacks these teeth."
        )
