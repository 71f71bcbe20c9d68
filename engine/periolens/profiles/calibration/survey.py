"""The two NHANES cycles that the paper scored, reduced to what calibration compares."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from periolens.clinical.cdc_aap import cdc_aap
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.exams import read_exams
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.measures import mouth_measures
from periolens.profiles.published import NHANES_2009, NHANES_2011, Cohort
from periolens.profiles.tooth_types import sum_by_type

MEASURED_ROWS = [INDICES.index(index) for index in MEASURED]
CYCLES = {"F": NHANES_2009, "G": NHANES_2011}
_TABLES = ("OHXPER", "OHXDEN")


@dataclass(frozen=True, eq=False)
class Survey:
    """One cycle's people. `weights` count how often a resampling drew each of them."""

    published: Cohort
    items: np.ndarray  # (n, 7, 32)
    category: np.ndarray  # (n,): CDC/AAP as the paper defined it
    measures: np.ndarray  # (n, 3), from `mouth_measures`
    weights: np.ndarray

    @classmethod
    def of(cls, exams: Exams, table: Cohort) -> "Survey":
        # The paper gives everyone a category, so we take the few with too little probed as healthy.
        category = np.maximum(cdc_aap(exams, wider_mild=True).category, 0)
        measures = mouth_measures(exams)
        return cls(table, ppc_items(exams), category, measures, np.ones(len(exams)))

    @property
    def counts(self) -> np.ndarray:
        """Teeth with a no and with a yes, of shape (n, 2, 3 measured indices, 16 types)."""
        measured = self.items[:, MEASURED_ROWS]
        return sum_by_type(np.stack([measured == 0, measured == 1], axis=1))


def read_cycles(folder: Path) -> dict[Cohort, Exams]:
    """Everyone with an attachment value in NHANES 2009-2010 and 2011-2012, by the paper's table."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the folder with the NHANES tables.")
    paths = {cycle: [_find(folder, f"{table}_{cycle}") for table in _TABLES] for cycle in CYCLES}
    return {table: _read(paths[cycle], table) for cycle, table in CYCLES.items()}


def _read(paths: list[Path], table: Cohort) -> Exams:
    exams = read_exams(*paths)
    exams = exams[~np.isnan(exams.cal_mm).all(axis=(1, 2))]
    if abs(len(exams) / table.people.sum() - 1) > 0.01:
        raise InputError(
            f"{paths[0].name} has {len(exams):,} people with an attachment value, and the paper's "
            f"{table.name} has {table.people.sum():,}. Use the whole table, as the CDC gives it."
        )
    return exams


def _find(folder: Path, table: str) -> Path:
    for path in sorted(folder.iterdir()):
        if path.name.partition(".")[0].upper() == table:
            return path
    needed = ", ".join(f"{name}_{cycle}" for cycle in CYCLES for name in _TABLES)
    raise InputError(f"{folder} has no table {table}. Calibration needs {needed}, as .xpt or CSV.")
