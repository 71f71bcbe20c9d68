"""One exam as JSON: the form in which the records store it and the browser edits it."""

from typing import Any

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.findings import Finding
from periolens.records.limits import check_details, check_finding

FORMAT_VERSION = 1
MAX_TEXT_LENGTH = 10_000
MAX_DETAILS = 5_000

Encoded = dict[str, Any]


def encode(exam: Exams) -> Encoded:
    """The first exam. Findings are flat lists in which None is not recorded."""
    # Attachment loss is kept only where it is not just the sum of depth and recession.
    values = {name: getattr(exam, name)[0] for name in FINDINGS}
    is_sum = ~np.isnan(values["pd_mm"] + values["rec_mm"])
    values["cal_mm"] = np.where(is_sum, np.nan, values["cal_mm"])
    details = exam.info.iloc[0].dropna().to_dict()
    return {
        "version": FORMAT_VERSION,
        "status": exam.status[0].tolist(),
        "note": exam.note[0].tolist(),
        "info": {str(name): _scalar(value) for name, value in details.items() if value != ""},
        "findings": {
            name: _listed(array) for name, array in values.items() if not np.isnan(array).all()
        },
    }


def decode(encoded: Any) -> Exams:
    """The exam that `encode` wrote. Anything else, whatever its type, is an `InputError`."""
    _require(isinstance(encoded, dict), "it is not a chart")
    if encoded.get("version") != FORMAT_VERSION:
        raise InputError("This chart is from another version of Periolens. Update Periolens.")
    status, notes, findings = (encoded.get(part) for part in ("status", "note", "findings"))
    _require(_is_list(status, 32) and all(map(_is_status, status)), "a tooth has no status")
    _require(_is_list(notes, 32) and all(map(_is_text, notes)), "a note is not short text")
    _require(
        isinstance(findings, dict) and findings.keys() <= FINDINGS.keys(), "a finding is unknown"
    )
    arrays: dict[str, Any] = {name: _array(FINDINGS[name], findings[name]) for name in findings}
    for name, values in arrays.items():
        check_finding(FINDINGS[name], values, np.array(status))
    exam = Exams.build(status, _info(encoded.get("info")), note=notes, **arrays)
    if "cal_mm" in arrays:
        # A depth that follows from attachment loss and recession is stored, and must read back.
        for name in ("pd_mm", "rec_mm"):
            check_finding(FINDINGS[name], getattr(exam, name), np.array(status))
    return exam


def _listed(values: np.ndarray) -> list[float | None]:
    rounded = values.astype(float).round(3).ravel().tolist()
    return [None if x != x else int(x) if x.is_integer() else x for x in rounded]


def _scalar(value: Any) -> str | float:
    return value if isinstance(value, str | int | float) else str(value)


def _array(finding: Finding, values: Any) -> np.ndarray:
    is_whole = _is_list(values, int(np.prod(finding.shape)))
    _require(
        is_whole and all(value is None or _is_number(value) for value in values),
        f"the {finding.label} is not a number for each place",
    )
    return np.array(values, dtype=np.float32).reshape(finding.shape)


def _info(details: Any) -> pd.DataFrame:
    _require(isinstance(details, dict) and len(details) <= MAX_DETAILS, "it lacks its details")
    for name, value in details.items():
        is_plain = _is_text(value) or isinstance(value, bool) or _is_number(value, limit=1e18)
        _require(_is_text(name) and is_plain, "a detail is neither a number nor short text")
    check_details(details)
    return pd.DataFrame(details, index=[0])


def _is_list(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def _is_status(value: Any) -> bool:
    return type(value) is int and 0 <= value < len(Status)


def _is_number(value: Any, limit: float = 1e6) -> bool:
    return type(value) in (int, float) and abs(value) < limit


def _is_text(value: Any) -> bool:
    # A lone surrogate, which a browser can send, cannot be written to a file or a page.
    return (
        isinstance(value, str)
        and len(value) <= MAX_TEXT_LENGTH
        and value.encode(errors="replace").decode() == value
    )


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(f"The chart could not be read: {fault}.")
