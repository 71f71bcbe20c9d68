"""The subsets of the Creighton teeth that R was run on."""

import numpy as np

PREDICTORS = [
    "molar", "mobility", "pocket_max", "cal_max", "bleeding_pct",
    "endodontic", "decayed", "age", "diabetes", "tobacco_ever",
]  # fmt: skip


def _lowest_200(teeth, patients):
    return teeth[teeth.patient.isin(np.unique(patients)[:200])].dropna(subset="lost_5y")


def cohort_200(teeth):
    return _lowest_200(teeth, teeth.patient[teeth.follow_up_years >= 5])


def first_200(teeth):
    return _lowest_200(teeth, teeth.patient[teeth.lost_5y.notna()])
