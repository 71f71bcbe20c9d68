"""Exams from several files or sheets, which may name the same exam or none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams
from periolens.exam.exams import IDENTITY
from periolens.formats.packed import PackedExams
from periolens.formats.problems import Problems
from periolens.plurals import counted

Part = Exams | PackedExams
_REPEATS_LOOKED_AT = 20


def told_apart(tables: Sequence[tuple[str, Part]], problems: Problems) -> list[Part]:
    """Among several tables, one that does not name its exam gives it its own name, as `visit`."""
    if len(tables) > 1:
        tables = [(name, replace(it, info=_named(name, it.info))) for name, it in tables]
        _check_repeats(tables, problems)
    return [exams for _, exams in tables]


def _named(table: str, info: pd.DataFrame) -> pd.DataFrame:
    if info.columns.intersection(IDENTITY).empty:
        return info.assign(visit=table)
    # A wide table's people are called by their rows, and row 2 is someone else in each table.
    if "patient" in info and info["patient"].astype("str").str.fullmatch(r"row \d+").all():
        return info.assign(patient=f"{table}, " + info["patient"])
    return info


def _check_repeats(tables: Sequence[tuple[str, Part]], problems: Problems) -> None:
    """An arch or an index a sheet would score as two part mouths. Two cohorts may share numbers."""
    keys = pd.concat([_keys(exams) for _, exams in tables], keys=range(len(tables)))
    keys = keys[keys["patient"] != ""]
    if not (n_repeats := int(keys.duplicated().sum())):
        return
    again = keys[keys.duplicated()].head(_REPEATS_LOOKED_AT)
    pairs = [(keys.eq(key).all(axis=1).idxmax(), place) for place, key in again.iterrows()]
    if all(_are_halves(*(tables[it][1][row : row + 1] for it, row in pair)) for pair in pairs):
        first, second = (tables[it][0] for it, _ in pairs[0])
        raise InputError(
            f"{first} and {second} each have a part of the exam of patient "
            f"{again['patient'].iloc[0]}. Put each exam's teeth and findings in one table, or, if "
            "these are different exams, tell them apart by a date or a visit."
        )
    problems.notices.append(
        f"The files repeat {counted(n_repeats, 'exam')}, by patient, date and visit. All count."
    )


def _keys(exams: Part) -> pd.DataFrame:
    info = exams.info.iloc[exams.kept] if isinstance(exams, PackedExams) else exams.info
    return info.reindex(columns=list(IDENTITY)).astype("str").fillna("").reset_index(drop=True)


def _are_halves(one: Exams, other: Exams) -> bool:
    """Whether something was found, and nothing was recorded at the same place in both."""
    has_findings = any(one.recorded(name) or other.recorded(name) for name in FINDINGS)
    return has_findings and all(
        np.isnan(getattr(one, name) + getattr(other, name)).all() for name in FINDINGS
    )
