"""The 32 teeth and their sites. Arrays run in Universal order: tooth `u` is at index `u - 1`."""

import json
from enum import IntEnum
from importlib.resources import files
from typing import Any, Literal

import numpy as np

CHART: dict[str, Any] = json.loads(files(__package__).joinpath("chart.json").read_text("utf-8"))
"""Sites, numbering, limits, outlines and colours, shared with the chart widget and the PDF."""

PALETTE: dict[str, Any] = CHART["palette"]

SITES: tuple[str, ...] = tuple(CHART["sites"])
ENTRANCES: tuple[str, ...] = tuple(CHART["entrances"])
INTERPROXIMAL = tuple(SITES.index(site) for site in ("mb", "db", "ml", "dl"))
DIRECT = tuple(SITES.index(site) for site in ("b", "l"))

UNIVERSAL = np.arange(1, 33)
FDI = np.array(CHART["fdi"])
POSITION = FDI % 10
"""Place from the midline: 1-2 incisors, 3 canine, 4-5 premolars, 6-8 molars."""
IS_UPPER = UNIVERSAL <= 16
IS_THIRD_MOLAR = POSITION == 8
IS_MULTIROOTED = (POSITION >= 6) | (IS_UPPER & (POSITION == 4))

UPPER_ARCH = np.array(CHART["upper_arch"]) - 1
LOWER_ARCH = np.array(CHART["lower_arch"]) - 1
"""Indices from left to right as the clinician faces the patient."""

Numbering = Literal["universal", "fdi", "palmer"]


class Status(IntEnum):
    """What stands in a tooth's place, in the order of `statuses` in chart.json."""

    UNEXAMINED = 0
    PRESENT = 1
    MISSING = 2
    IMPLANT = 3
    ROOT = 4
    PONTIC = 5
    DENTURE = 6
    UNERUPTED = 7


def tooth_name(index: int, numbering: Numbering = "universal") -> str:
    """The tooth at an array index as a clinician writes it: `30`, `46` or `LR6`."""
    if numbering == "palmer":
        return f"{('UR', 'UL', 'LL', 'LR')[index // 8]}{POSITION[index]}"
    return str(FDI[index] if numbering == "fdi" else UNIVERSAL[index])
