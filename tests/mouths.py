"""Mouths written out by hand, for the tests of the clinical rules and what is built on them."""

import numpy as np
import pandas as pd

from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.teeth import SITES

THIRD_MOLARS = (1, 16, 17, 32)
TEETH = [tooth for tooth in range(1, 33) if tooth not in THIRD_MOLARS]
BLANK = np.nan


def mouth(*, status=None, info=None, **findings):
    """28 teeth, 2 mm deep with no attachment loss, but for what is given.

    A finding is one value for the whole mouth, or a dict from Universal teeth (3), sites ("3mb")
    and "all" to values. `cal_mm=BLANK` leaves recession unrecorded.
    """
    statuses = np.full(32, Status.PRESENT)
    for tooth, value in (dict.fromkeys(THIRD_MOLARS, Status.MISSING) | (status or {})).items():
        statuses[tooth - 1] = value
    usual = {"pd_mm": 2, "cal_mm": 0}
    arrays = {}
    for name, given in (usual | findings).items():
        given = given if isinstance(given, dict) else {"all": given}
        values = np.full(FINDINGS[name].shape, given.get("all", usual.get(name, BLANK)), float)
        values[~np.isin(statuses, [Status.PRESENT, Status.IMPLANT, Status.ROOT])] = BLANK
        for place, value in given.items():
            if place != "all":
                values[_index(place)] = value
        arrays[name] = values
    return Exams.build(statuses, pd.DataFrame([info or {}], index=[0]), **arrays)


def first_sites(count, value, rest=0):
    """A finding that has `value` at the first `count` sites of the 28 teeth."""
    places = [f"{tooth}{site}" for tooth in TEETH for site in SITES]
    return {"all": rest} | dict.fromkeys(places[:count], value)


def without(*teeth, status=Status.MISSING):
    return dict.fromkeys(teeth, status)


def _index(place):
    if isinstance(place, int):
        return place - 1
    tooth = place.rstrip("mbdl")
    return int(tooth) - 1, SITES.index(place[len(tooth) :])


def bridge_patient():
    """A baseline and a re-evaluation, with a bridge from 3 to 5, implants at 19 and 30, and no
    recession recorded. The radiographs are from the baseline.
    """
    status = {4: Status.PONTIC, 19: Status.IMPLANT, 30: Status.IMPLANT}
    info = {"patient": "007", "age": 55, "sex": "female", "smoking": "never", "diabetes": 0}
    lasting = {
        "status": status,
        "cal_mm": BLANK,
        "crown": {"all": 0, 3: 1, 5: 1},
        "abutment": {"all": 0, 3: 2, 5: 2},
    }
    baseline = mouth(
        **lasting,
        info=info | {"date": "2026-01-12"},
        pd_mm={"all": 3, "3mb": 7, "3ml": 6, "14db": 6, "15mb": 5, "18ml": 5, "31mb": 4},
        bop={"all": 0, 3: 1, 14: 1, 15: 1, "31mb": 1},
        plaque={"all": 0, 2: 1, 3: 1, 14: 1, 15: 1, 24: 1, 25: 1},
        bone_loss_pct={"all": 10, 3: 45, 14: 35, 19: 5, 30: 5},
        furcation={"all": 0, 3: [2, 0, 0, BLANK]},
    )
    later = mouth(
        **lasting,
        info=info | {"date": "2026-04-20"},
        pd_mm={"all": 3, "3mb": 5, "3ml": 4, "30b": 6},
        bop={"all": 0, "3mb": 1, "30b": 1},
        sup={"all": 0, "30b": 1},
        plaque={"all": 0, 3: 1},
    )
    return baseline, later
