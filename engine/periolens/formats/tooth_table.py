"""Exams as a tooth table, which reads back to the same exams with no option."""

from typing import Any

import numpy as np
import pandas as pd

from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.exams import IDENTITY
from periolens.exam.findings import Finding
from periolens.exam.teeth import CHART, FDI, UNIVERSAL, Numbering, tooth_name
from periolens.formats.header import fits
from periolens.formats.names import OF_EXAM, meaning

PROBING = ("pd_mm", "rec_mm", "cal_mm")


def impossible_if_missing(name: str, values: np.ndarray) -> np.ndarray:
    """Where a finding needs a tooth. A "no" or a 0 does not, unless it is a probe's reading."""
    if name == "loss_reason":
        return np.zeros(values.shape, dtype=bool)
    return np.asarray(~np.isnan(values) if name in PROBING else values > 0)


def to_tooth_table(exams: Exams, numbering: Numbering = "universal") -> pd.DataFrame:
    """32 rows an exam, each with its status, and a column for every finding that was recorded."""
    info = _told_apart(exams.info)
    info = info.iloc[np.repeat(np.arange(len(exams)), 32)].reset_index(drop=True)
    teeth = {"universal": UNIVERSAL, "fdi": FDI}.get(numbering)
    names = [tooth_name(index, numbering) for index in range(32)] if teeth is None else teeth
    columns: dict[str, Any] = {name: info.pop(name) for name in IDENTITY if name in info}
    columns["tooth"] = np.tile(names, len(exams))
    columns["status"] = pd.array(CHART["statuses"], dtype="str").take(exams.status.ravel())
    for finding in FINDINGS.values():
        if exams.recorded(finding.name):
            columns |= _finding_columns(exams, finding)
    if exams.note.any():
        columns["note"] = pd.array(exams.note.ravel(), dtype="str")
    return pd.DataFrame(columns | {_of_exam(name): info[name] for name in info})


def _of_exam(name: str) -> str:
    """A covariate, such as a person's mean `gi`, must not be read back as each tooth's finding."""
    found = meaning(str(name))
    is_taken = found and fits(found, "tooth") and name not in OF_EXAM
    return f"{name} (covariate)" if is_taken else name


def _told_apart(info: pd.DataFrame) -> pd.DataFrame:
    """Exams with the same identity, or none, would be read back as one; they get a `visit`."""
    keys = info.reindex(columns=list(IDENTITY)).astype("str").fillna("")
    if not (is_twin := keys.duplicated(keep=False)).any():
        return info
    count = (keys.groupby(list(IDENTITY)).cumcount() + 1).astype("str")
    labels = keys["visit"].mask(is_twin, (keys["visit"] + " " + count).str.strip())
    return info.assign(visit=labels.mask(labels == ""))


def _finding_columns(exams: Exams, finding: Finding) -> dict[str, Any]:
    values = getattr(exams, finding.name).reshape(len(exams) * 32, -1)
    is_missing = (exams.status == Status.MISSING).reshape(-1, 1)
    values = np.where(is_missing & impossible_if_missing(finding.name, values), np.nan, values)
    if finding.levels in ((), ("no", "yes")):
        return dict(zip(finding.columns, values.T, strict=True))
    levels = np.nan_to_num(values[:, 0], nan=-1).astype(int)
    return {finding.column: pd.array(finding.levels, dtype="str").take(levels, allow_fill=True)}
