"""What a new visit takes over from those before it. Measurements are never among it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from periolens.exam import Exams, Status

LASTING = (Status.MISSING, Status.IMPLANT, Status.PONTIC, Status.DENTURE)


def inherited(earlier: Sequence[Exams]) -> Exams:
    """Missing teeth, implants, crowns and prostheses, from the last exam that saw each tooth."""
    status = np.full(32, Status.UNEXAMINED)
    kept = {name: np.full(32, np.nan) for name in ("crown", "abutment", "loss_reason")}
    for exam in earlier:
        seen = exam.status[0] != Status.UNEXAMINED
        status = np.where(seen, exam.status[0], status)
        kept = {name: np.where(seen, getattr(exam, name)[0], old) for name, old in kept.items()}
    stays = np.isin(status, LASTING) | (kept["crown"] > 0) | (kept["abutment"] > 0)
    findings: dict[str, Any] = {name: np.where(stays, old, np.nan) for name, old in kept.items()}
    return Exams.build(np.where(stays, status, Status.UNEXAMINED), **findings)
