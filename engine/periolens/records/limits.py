"""What a chart from the browser or the database must satisfy. Files are checked by their reader."""

import datetime as dt
from typing import Any

import numpy as np

from periolens.errors import InputError
from periolens.exam import Status
from periolens.exam.exams import IDENTITY
from periolens.exam.findings import Finding
from periolens.exam.teeth import CHART, FDI
from periolens.formats.tooth_table import impossible_if_missing

SEXES = ("female", "male")
_LEVELS = {"sex": SEXES, "smoking": ("never", "former", "current"), "diabetes": (0, 1)}


def check_finding(finding: Finding, values: np.ndarray, status: np.ndarray) -> None:
    """Refuse the first impossible value of one exam's finding, naming its place."""
    values = values.reshape(32, -1)
    is_missing = (status == Status.MISSING)[:, np.newaxis]
    faults = {
        f"is outside {finding.lowest} to {finding.highest}": (values < finding.lowest)
        | (values > finding.highest),
        "is not a whole number": (values % 1 > 0) & bool(finding.levels),
        "is on a missing tooth": is_missing & impossible_if_missing(finding.name, values),
    }
    for fault, found in faults.items():
        if found.any():
            tooth, part = np.argwhere(found)[0]
            site = f", {finding.parts[part].upper()}" if finding.parts else ""
            raise InputError(
                f"Tooth {tooth + 1} (FDI {FDI[tooth]}){site}: "
                f"the {finding.label} of {values[tooth, part]:g} {fault}. Correct or clear it."
            )


def check_details(details: dict[str, Any]) -> None:
    for name, value in details.items():
        if name in IDENTITY and not isinstance(value, str):
            raise InputError(f"The chart's {name} is not text.")
        if name == "date" and not _is_date(value):
            raise InputError("The chart's date is not written as year-month-day.")
        if name in _LEVELS and value not in _LEVELS[name]:
            raise InputError(f"The chart's {name} is none of {_LEVELS[name]}.")
        if limits := CHART["risk_factors"].get(name):
            lowest, highest = limits["min"], limits["max"]
            if isinstance(value, str) or not lowest <= value <= highest:
                raise InputError(f"The chart's {name} is not a number from {lowest} to {highest}.")


def _is_date(text: str) -> bool:
    try:
        dt.datetime.fromisoformat(text)
    except ValueError:
        return False
    return True
