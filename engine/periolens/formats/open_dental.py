"""Open Dental's periodontal tables, from its database or its API, as exams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.formats import open_dental_tables as tables
from periolens.formats.grid import Grid
from periolens.formats.open_dental_tables import SITE_VALUES, Kind
from periolens.formats.options import Options, QuestionError
from periolens.formats.problems import Problems
from periolens.formats.status import BLANK, settle_blank_teeth
from periolens.plurals import counted

_FLAGS = {"bop": 1, "sup": 2, "plaque": 4, "calculus": 8}
_MISSING, _PRIMARY = 0, 2


@dataclass(frozen=True)
class _Measures:
    """Rows of periomeasure, each with the position of its exam."""

    rows: pd.DataFrame
    n_exams: int

    def values(self, kind: Kind, columns: Sequence[str] = SITE_VALUES) -> np.ndarray:
        rows = self.rows[self.rows["SequenceType"] == kind]
        values = np.full((self.n_exams, 32, len(columns)), np.nan, dtype=np.float32)
        values[rows["exam"], rows["IntTooth"].astype(int) - 1] = rows[list(columns)]
        return values


def open_dental_exams(grids: Sequence[Grid], options: Options, problems: Problems) -> Exams:
    """Exams in order of patient and date. `PerioExamNum` is kept, and names an exam for good."""
    file = grids[0].name
    visits = tables.read_visits(grids, options, problems)
    rows = tables.read_measures(grids, problems)
    if visits is None or rows is None:
        lacking = "perioexam" if visits is None else "periomeasure"
        raise InputError(f"{file}: Open Dental's table {lacking} is needed too. Give it as well.")
    rows = tables.without_bad_exams(grids, rows, visits, problems)
    is_charted = visits["PerioExamNum"].isin(rows["PerioExamNum"])
    visits = _told_apart(visits)[is_charted].reset_index(drop=True)
    rows["exam"] = pd.Index(visits["PerioExamNum"]).get_indexer(rows["PerioExamNum"])
    measures = _Measures(rows, len(visits))

    findings = _findings(measures)
    initial = tables.read_initial_teeth(grids, problems)
    status = _status(file, measures, visits, initial, options, problems)
    is_unread = (status == Status.MISSING) | (status == Status.UNEXAMINED)
    for values in findings.values():
        values[is_unread] = np.nan
    findings |= _flags(measures, findings["pd_mm"], is_unread, problems)
    recorded: dict[str, Any] = {
        name: values for name, values in findings.items() if not np.isnan(values).all()
    }
    return Exams.build(
        status, _info(visits, tables.read_patients(grids, options, problems)), **recorded
    )


def _told_apart(visits: pd.DataFrame) -> pd.DataFrame:
    """A day's second exam gets a `visit`; its first does not, so a later export renames neither."""
    is_further = visits.duplicated(["patient", "date"])
    labels = "exam " + visits["PerioExamNum"].astype("int64").astype("str")
    return visits.assign(visit=labels.where(is_further))


def _info(visits: pd.DataFrame, patients: pd.DataFrame | None) -> pd.DataFrame:
    info = visits[["patient", "date", "visit"]].dropna(axis=1, how="all")
    if patients is not None:
        people = patients.reindex(visits["patient"]).reset_index(drop=True)
        born, seen = (
            dates.str.replace("-", "").astype(float) for dates in (people["born"], visits["date"])
        )
        age = (seen - born) // 10_000
        # A year of birth in two digits, such as 55, was read as 2055.
        age += 100 * ((age < 0) & (people["has_century"] == 0))
        info = info.assign(age=age.where(age >= 0), sex=people["sex"])
    return info.assign(PerioExamNum=visits["PerioExamNum"].astype("int64"))


def _findings(measures: _Measures) -> dict[str, np.ndarray]:
    margin = measures.values(Kind.MARGIN)
    # Glickman's grade 4 is Hamp's 3.
    mb, b, db, ml, lingual, dl = np.minimum(measures.values(Kind.FURCATION), 3).transpose(2, 0, 1)
    return {
        "pd_mm": measures.values(Kind.PROBING),
        "rec_mm": np.where(margin >= 100, 100 - margin, margin),
        "furcation": np.stack([b, np.fmax(mb, ml), np.fmax(db, dl), lingual], axis=-1),
        "mobility": measures.values(Kind.MOBILITY, ["ToothValue"])[..., 0],
    }


def _flags(
    measures: _Measures, depth: np.ndarray, is_unread: np.ndarray, problems: Problems
) -> dict[str, np.ndarray]:
    """Open Dental writes a 0 with every depth, so a flag is recorded only in exams that use it."""
    values = measures.values(Kind.FLAGS)
    values[is_unread] = np.nan
    bits = np.nan_to_num(values).astype(np.uint8)
    found = {}
    for name, bit in _FLAGS.items():
        is_marked = (bits & bit) > 0
        is_used = is_marked.any(axis=(1, 2), keepdims=True)
        is_checked = is_used & (is_marked | ~np.isnan(values + depth))
        found[name] = np.where(is_checked, is_marked, np.float32("nan"))
    if n_unmarked := int(np.isnan(found["bop"]).all(axis=(1, 2)).sum()):
        problems.notices.append(
            f"Open Dental: bleeding is not recorded in {counted(n_unmarked, 'exam')}. With no site "
            "marked, it cannot be told whether it was checked."
        )
    return found


def _marked(visits: pd.DataFrame, initial: pd.DataFrame | None, kind: int) -> np.ndarray:
    is_marked = np.zeros((len(visits), 32), dtype=bool)
    if initial is not None:
        teeth = visits[["patient"]].reset_index().merge(initial[initial["kind"] == kind])
        is_marked[teeth["index"], teeth["tooth"].astype(int) - 1] = True
    return is_marked


def _status(
    file: str,
    measures: _Measures,
    visits: pd.DataFrame,
    initial: pd.DataFrame | None,
    options: Options,
    problems: Problems,
) -> np.ndarray:
    is_skipped = measures.values(Kind.SKIP, ["ToothValue"])[..., 0] == 1
    rows = measures.rows[measures.rows["SequenceType"] != Kind.SKIP]
    rows = rows[rows[["ToothValue", *SITE_VALUES]].notna().any(axis=1)]
    is_charted = np.zeros_like(is_skipped)
    is_charted[rows["exam"], rows["IntTooth"].astype(int) - 1] = True
    if n_hidden := int((is_charted & is_skipped).sum()):
        problems.notices.append(
            f"Open Dental: old readings on {counted(n_hidden, 'skipped tooth')} were left out."
        )
    is_charted &= ~is_skipped
    status = np.where(is_charted, Status.PRESENT, BLANK).astype(np.int8)
    if initial is None:
        settle_blank_teeth(
            f"{file}, without Open Dental's list of missing teeth (toothinitial)",
            status,
            np.arange(len(status)),
            options,
            has_third_molars=bool(is_charted[:, IS_THIRD_MOLAR].any()),
        )
        return status
    is_missing = _marked(visits, initial, _MISSING)
    status[~is_charted] = Status.UNEXAMINED
    status[_marked(visits, initial, _PRIMARY)] = Status.UNERUPTED
    status[is_missing & ~is_charted] = Status.MISSING
    _settle_probed_missing(status, is_missing & is_charted, visits, options, problems)
    return status


def _settle_probed_missing(
    status: np.ndarray,
    is_doubtful: np.ndarray,
    visits: pd.DataFrame,
    options: Options,
    problems: Problems,
) -> None:
    """The list of missing teeth has no dates. A probed one is an implant, or was lost later."""
    gone = pd.DataFrame(status == Status.MISSING).astype(int).groupby(visits["patient"])
    was_gone = gone.cumsum().to_numpy() > 0
    goes_later = ~was_gone & (gone.transform("sum").to_numpy() > 0)
    is_unknown = is_doubtful & ~was_gone & ~goes_later
    answer = options.probed_missing or "implant"
    status[is_doubtful & was_gone] = Status.IMPLANT
    status[is_unknown] = Status[answer.upper()]
    if is_unknown.any() and not options.probed_missing:
        problems.assume(
            QuestionError.about(
                "probed_missing",
                "Open Dental",
                f"{counted(int(is_unknown.sum()), 'tooth')} marked missing, yet probed, "
                "counted as implants.",
                "Were they lost after the exam instead?",
            )
        )
