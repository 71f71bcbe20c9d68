"""Exams at a byte a reading. A million fit in memory this way, and not as float arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from periolens.exam import FINDINGS, Exams
from periolens.formats.cells import Coded
from periolens.formats.names import Meaning

_PROBING = {"pd": "pd_mm", "rec": "rec_mm", "cal": "cal_mm"}


def unpack(cells: dict[Meaning, Coded], name: str, rows: slice | np.ndarray) -> np.ndarray | None:
    """One finding of some exams as floats; None if the file has no column of it."""
    finding = FINDINGS[name]
    if not finding.parts:
        whole = cells.get(Meaning(finding.column))
        return whole[rows] if whole else None
    parts = [cells.get(Meaning(finding.column, part)) for part in finding.parts]
    values = None
    for place, part in enumerate(parts):
        if part:
            codes = part.codes[rows]
            if values is None:
                # Each site lies together in memory, since the rules go through teeth site by site.
                values = np.full((len(parts), *codes.shape), np.nan, dtype=np.float32)
            part.values.take(codes, out=values[place], mode="clip")
    return None if values is None else values.transpose(1, 2, 0)


@dataclass(frozen=True)
class PackedExams:
    """`kept` are the positions in the arrays of the exams that were not left out."""

    info: pd.DataFrame
    status: np.ndarray
    cells: dict[Meaning, Coded]
    kept: np.ndarray
    trust: str | None

    def __len__(self) -> int:
        return len(self.kept)

    def __getitem__(self, some: slice) -> Exams:
        rows = some if len(self.kept) == len(self.status) else self.kept[some]
        unpacked = {name: unpack(self.cells, name, rows) for name in FINDINGS}
        findings: dict[str, Any] = {
            name: values for name, values in unpacked.items() if values is not None
        }
        if self.trust and findings.keys() >= set(_PROBING.values()):
            first, second = (findings[_PROBING[field]] for field in self.trust.split(","))
            third = next(name for field, name in _PROBING.items() if field not in self.trust)
            findings[third][~np.isnan(first + second)] = np.nan
        notes = self.cells.get(Meaning("note"))
        note = np.where(pd.isna(notes[rows]), "", notes[rows]) if notes else ""
        return Exams.build(self.status[rows], self.info.iloc[rows], note=note, **findings)
