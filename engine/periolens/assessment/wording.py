"""Teeth, sites and numbers as a clinician writes them."""

import math
from collections.abc import Collection, Iterable

import numpy as np

from periolens.exam import Exams
from periolens.exam.teeth import SITES, Numbering, tooth_name
from periolens.plurals import counted


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def teeth_named(teeth: np.ndarray, numbering: Numbering, most: int = 5) -> str:
    """A mask of 32 teeth as "tooth 3" or "teeth 3 and 14"; a long list is only counted."""
    names = [tooth_name(index, numbering) for index in np.flatnonzero(teeth).tolist()]
    return teeth_listed(names) if 0 < len(names) <= most else counted(len(names), "tooth")


def teeth_listed(names: list[str]) -> str:
    return f"{'tooth' if len(names) == 1 else 'teeth'} {listed(names)}"


def numbering_name(numbering: Numbering) -> str:
    return "FDI" if numbering == "fdi" else numbering.title()


def site_named(tooth: int, site: int, numbering: Numbering) -> str:
    return f"{tooth_name(tooth, numbering)} {SITES[site].upper()}"


def risk_factors(exam: Exams) -> str:
    age, daily, diabetes, hba1c = (
        exam.number(column)[0] for column in ("age", "cigarettes_per_day", "diabetes", "hba1c")
    )
    smoking = exam.text("smoking")[0]
    words = [
        f"Age {age:.0f}" if age >= 0 else "Age not recorded",
        exam.text("sex")[0],
        f"smoking: {smoking or 'not recorded'}" + f", {daily:g} a day" * bool(daily > 0),
        f"diabetes: { {0: 'no', 1: 'yes'}.get(diabetes, 'not recorded') }",
        f"HbA1c {hba1c:g}%" if hba1c > 0 else "",
    ]
    return " · ".join(filter(None, words))


def mm(length: float) -> str:
    return f"{round(float(length), 1):g} mm"


def per_cent(share: float) -> str:
    """A share that is neither none nor all is never rounded to 0% or 100%."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def beside(value: float, thresholds: Collection[float], decimals: int) -> str:
    """More decimals where rounding onto a threshold would contradict the verdict beside it."""
    exact = float(f"{value:.9f}")
    while exact not in thresholds and float(f"{value:.{decimals}f}") in thresholds:
        decimals += 1
    return f"{value:.{decimals}f}"


def bleeding_per_cent(share: float) -> str:
    """The diagnosis turns on 10% and 30%, and the risk assessment on 10% and 25%."""
    return f"{beside(100 * share, (10, 25, 30), 0)}%" if 0.01 < share < 0.99 else per_cent(share)


def chance(probability: float) -> str:
    """A posterior is never certain, even where a float has rounded it to 0 or 1."""
    return per_cent(min(max(probability, 1e-9), 1 - 1e-9))


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "stage III" its numeral."""
    return text[0].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capital(text)}."


def known(value: float) -> float | None:
    """A plain float, or None for NaN, which JSON cannot hold."""
    return None if math.isnan(value) else round(float(value), 6)
