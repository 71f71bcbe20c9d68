"""The US National Health and Nutrition Examination Survey, as the CDC ships it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.formats.grid import Column, Grid
from periolens.formats.layout import check_layout
from periolens.formats.names import meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.sources import Source, files_of
from periolens.formats.tables import grids_of
from periolens.formats.values import is_blank, measurement, trimmed, word
from periolens.plurals import counted

SITE_LETTERS = "SMDALP"
"""For mb, b, db, ml, l and dl. M is mid-facial, not mesial."""

COVARIATES = (
    *("SDDSRVYR", "WTMEC2YR", "SDMVSTRA", "SDMVPSU"),
    *("OHDPDSTS", "OHASCST4", "INDFMPIR", "BMXBMI"),
)
_PERSON = (
    *("RIDAGEYR", "RIAGENDR", "RIDRETH1", "DMDEDUC2"),
    *("DIQ010", "LBXGH", "SMQ020", "SMQ040", "SMD650", "SMD070"),
)
_NUMERIC = re.compile("|".join([r"OHX\d\d(TC|(PC|LA|CJ|BP)[SMDALP])", *COVARIATES, *_PERSON]))
_TEXT = re.compile(r"OHX\d\dC[TS]C")
_STATUS = {2: Status.PRESENT, 3: Status.IMPLANT, 4: Status.MISSING, 5: Status.ROOT}
_RACE = {
    1: "Mexican American",
    2: "Other Hispanic",
    3: "Non-Hispanic White",
    4: "Non-Hispanic Black",
    5: "Other",
}
_EDUCATION = {
    1: "Under 9th grade",
    2: "9th to 11th grade",
    3: "High school",
    4: "Some college",
    5: "College graduate",
}


def nhanes_tables(grids: Sequence[Grid]) -> list[Grid]:
    """The tables with a `SEQN`, unless none of them has another of NHANES's columns."""
    found = list(filter(_has_a_row_a_person, grids))
    return found if any(map(_is_used, found)) else []


def _has_a_row_a_person(grid: Grid) -> bool:
    has_our_teeth = any(
        (it := meaning(own)) and (it.tooth or it.field == "tooth") for own in grid.columns
    )
    return grid.find("SEQN") is not None and not has_our_teeth


def read_nhanes_table(*sources: Source) -> pd.DataFrame:
    """The columns that we use, in NHANES's own names and codes, joined and indexed by `SEQN`.

    It has everyone in the tables, probed or not. `OHXnnCTC` and `OHXnnCSC` are text.
    """
    grids = [grid for source in sources for file in files_of(source) for grid in grids_of(file)]
    tables = nhanes_tables(grids)
    for grid in tables:
        check_layout(grid)
    return joined(tables)


def joined(grids: Sequence[Grid]) -> pd.DataFrame:
    """Tables of one cycle side by side, and cycles below each other: a SEQN is never reused."""
    if not (grids := [grid for grid in grids if _is_used(grid)]):
        raise InputError("These are not NHANES's dental tables. Give OHXPER and OHXDEN.")
    people = [_people(grid) for grid in grids]
    everyone = np.unique(np.concatenate(people))
    columns: dict[str, np.ndarray] = {}
    for grid, seqn in zip(grids, people, strict=True):
        rows = np.searchsorted(everyone, seqn)
        for own, column in grid.columns.items():
            name = _usual_name(own)
            if _TEXT.fullmatch(name):
                values, blank = _codes(column), np.full(len(everyone), "", dtype=object)
                is_given = values != ""
            elif _NUMERIC.fullmatch(name):
                values, blank = _numbers(grid, own), np.full(len(everyone), np.nan)
                is_given = ~np.isnan(values)
            else:
                continue
            columns.setdefault(name, blank)[rows[is_given]] = values[is_given]
    return pd.DataFrame(columns, index=pd.Index(everyone, name="SEQN"))


def _usual_name(own: str) -> str:
    """2003-04 calls its probing OHDnn, and later cycles OHXnn."""
    return re.sub(r"^OHD(?=\d)", "OHX", own.upper())


def _is_used(grid: Grid) -> bool:
    return any(_NUMERIC.fullmatch(_usual_name(own)) for own in grid.columns)


def _codes(column: Column) -> np.ndarray:
    """A table that went through pandas.read_sas has b'S' for S."""
    texts = [re.sub(r"^b'(.*)'$", r"\1", trimmed(text)) for text in column.texts]
    return np.array(["" if is_blank(it) else it for it in texts], dtype=object).take(column.codes)


def _numbers(grid: Grid, name: str) -> np.ndarray:
    column = grid.columns[name]
    values = [np.nan if is_blank(text) else measurement(text) for text in column.texts]
    if None in values:
        code = values.index(None)
        raise InputError(
            f"{grid.name}, row {grid.rows[np.argmax(column.codes == code)]}, column {name}: "
            f"'{column.texts[code]}' is not a number. Use the table with NHANES's own codes."
        )
    # A table that went through pandas.read_sas has 5.4e-79 for 0.
    return np.array([0 if abs(it or 0) < 1e-70 else it for it in values], dtype=float).take(
        column.codes
    )


def _people(grid: Grid) -> np.ndarray:
    name = grid.find("SEQN") or "SEQN"
    seqn = _numbers(grid, name)
    if (is_bad := (seqn % 1 != 0) | pd.Series(seqn).duplicated().to_numpy()).any():
        raise InputError(
            f"{grid.name}, row {grid.rows[is_bad.argmax()]}, column {name}: it is not a whole "
            "number, or came before. Give only NHANES tables that have one row a person."
        )
    return seqn.astype(np.int64)


def nhanes_exams(grids: Sequence[Grid], options: Options) -> Exams:
    """Everyone with an attachment value, in order of SEQN."""
    files = ", ".join(grid.name for grid in grids[:3]) + (" and others" if len(grids) > 3 else "")
    table = joined(grids)
    losses = table.filter(regex=r"OHX\d\dLA")
    table = table[(losses.notna() & (losses != 99)).any(axis=1)]
    if not len(table):
        raise InputError(
            f"{files}: no one has an attachment value here. Add NHANES's periodontal table: "
            "OHXPER, or OHXPRU and OHXPRL for 2003-04."
        )
    depth, loss, margin = (_probing(files, table, kind) for kind in ("PC", "LA", "CJ"))
    notices = [text for grid in grids if (text := _why_unused(grid, table.index))]
    if n_unused := len(np.unique(np.concatenate(_probed_people(grids)))) - len(table):
        notices.append(f"NHANES: {n_unused:,} people have no attachment value and are not exams.")
    if n_apart := int((np.abs(depth - margin - loss) > 0).sum()):
        notices.append(
            f"NHANES: at {counted(n_apart, 'site')} the margin disagrees with depth and attachment "
            "loss; those two were kept."
        )
    if len({int(name[3:5]) > 16 for name in losses}) == 1:
        notices.append("NHANES: only one arch is here. For 2003-04, give OHXPRU and OHXPRL.")
    is_probed = ~(np.isnan(depth) & np.isnan(loss)).all(axis=2)
    status = _status(files, table, is_probed, options, notices)
    findings = {
        "pd_mm": depth,
        "cal_mm": loss,
        "rec_mm": np.where(np.isnan(depth + loss), 0 - margin, loss - depth),
    } | _bleeding(table)
    for values in findings.values():
        values[status == Status.MISSING] = np.nan
    return Exams.build(
        status, person_info(table), notices=notices, **findings, **_caries(table, status)
    )


def _why_unused(grid: Grid, probed: pd.Index) -> str:
    if not _is_used(grid):
        return f"{grid.name} has nothing that Periolens uses."
    if not np.isin(_people(grid), probed).any():
        return f"{grid.name} has none of the people who were probed. Is it of another cycle?"
    return ""


def _probed_people(grids: Sequence[Grid]) -> list[np.ndarray]:
    probing = re.compile(r"OH[XD]\d\dLA.", re.IGNORECASE)
    return [_people(grid) for grid in grids if any(map(probing.fullmatch, grid.columns))]


def _by_tooth(table: pd.DataFrame, endings: Sequence[str]) -> np.ndarray:
    names = [f"OHX{tooth:02}{ending}" for tooth in range(1, 33) for ending in endings]
    values = table.reindex(columns=names).to_numpy(dtype=np.float32)
    return np.array(values.reshape(len(table), 32, len(endings)), order="C")


def _probing(files: str, table: pd.DataFrame, kind: str) -> np.ndarray:
    values = _by_tooth(table, [kind + letter for letter in SITE_LETTERS])
    values[values == 99] = np.nan
    finding = FINDINGS[{"PC": "pd_mm", "LA": "cal_mm", "CJ": "rec_mm"}[kind]]
    for person, tooth, site in np.argwhere((values < finding.lowest) | (values > finding.highest)):
        raise InputError(
            f"{files}, SEQN {table.index[person]}, column OHX{tooth + 1:02}{kind}"
            f"{SITE_LETTERS[site]}: {values[person, tooth, site]:g} mm is not a possible "
            f"{finding.label}. Use the table as the CDC ships it; 99 is not measured."
        )
    return values


def _status(
    files: str, table: pd.DataFrame, is_probed: np.ndarray, options: Options, notices: list[str]
) -> np.ndarray:
    codes = _by_tooth(table, ["TC"])[..., 0]
    status = np.full(codes.shape, Status.UNEXAMINED, dtype=np.int8)
    # Under a baby tooth (1), the permanent tooth has not erupted.
    for code, state in (_STATUS | {1: Status.UNERUPTED}).items():
        status[codes == code] = state
    status[is_probed & (status == Status.UNEXAMINED)] = Status.PRESENT
    if n_lost := int((is_probed & (status == Status.MISSING)).sum()):
        notices.append(f"NHANES: {n_lost:,} absent teeth have readings, which were left out.")
    is_blank_tooth = np.isnan(codes).all(axis=1, keepdims=True) & ~is_probed & ~IS_THIRD_MOLAR
    if is_blank_tooth.any() and options.blank_teeth is None:
        raise QuestionError.about(
            "blank_teeth",
            files,
            f"{is_blank_tooth.any(axis=1).sum():,} exams have teeth that were not probed, and "
            "NHANES's dentition table, OHXDEN, is not here to say why. It is best to add it.",
            "Without it, are those teeth missing or not examined?",
        )
    if options.blank_teeth == "missing":
        status[is_blank_tooth] = Status.MISSING
    return status


def _bleeding(table: pd.DataFrame) -> dict[str, np.ndarray]:
    codes = _by_tooth(table, ["BP" + letter for letter in SITE_LETTERS])
    bleeding = np.where((codes == 1) | (codes == 2), 2 - codes, np.float32("nan"))
    return {} if np.isnan(bleeding).all() else {"bop": bleeding}


def _caries(table: pd.DataFrame, status: np.ndarray) -> dict[str, np.ndarray]:
    """Surfaces 0-4 are decayed and 5-9 filled. All of them filled is not taken for a crown."""
    found = {name: np.full(status.shape, np.nan) for name in ("coronal_decay", "coronal_filling")}
    for tooth in range(32):
        condition, surfaces = (table.get(f"OHX{tooth + 1:02}{kind}") for kind in ("CTC", "CSC"))
        if condition is not None and surfaces is not None:
            seen = condition.isin(["S", "Z"]).to_numpy() & (status[:, tooth] == Status.PRESENT)
            codes, texts = pd.factorize(surfaces)
            for name, digits in zip(found, ("01234", "56789"), strict=True):
                has = np.array([not set(word(text)).isdisjoint(digits) for text in texts])
                found[name][seen, tooth] = has[codes[seen]]
    return {name: values for name, values in found.items() if not np.isnan(values).all()}


def person_info(table: pd.DataFrame) -> pd.DataFrame:
    """The `info` of exams, from rows of the joined table."""
    person = table.reindex(columns=list(_PERSON))
    smoking = person["SMQ040"].map({1: "current", 2: "current", 3: "former"})
    smoking = smoking.astype("str").mask(person["SMQ020"] == 2, "never")
    cigarettes = person["SMD650"].fillna(person["SMD070"])
    info: dict[str, Any] = {
        "patient": table.index.to_series().astype("str"),
        "age": person["RIDAGEYR"],
        "sex": person["RIAGENDR"].map({1: "male", 2: "female"}),
        "smoking": smoking,
        "cigarettes_per_day": cigarettes.where(cigarettes < 777),
        # Borderline diabetes (3) is not a diagnosis of diabetes.
        "diabetes": person["DIQ010"].map({1: 1.0, 2: 0.0, 3: 0.0}),
        "hba1c": person["LBXGH"],
        "race": person["RIDRETH1"].map(_RACE),
        "education": person["DMDEDUC2"].map(_EDUCATION),
    } | {name: table[name] for name in COVARIATES if name in table}
    return pd.DataFrame(info).dropna(axis=1, how="all")
