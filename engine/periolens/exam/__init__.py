"""What a mouth is: teeth, sites and the arrays of findings."""

from periolens.exam.exams import Exams
from periolens.exam.findings import FINDINGS
from periolens.exam.teeth import Status

__all__ = ["FINDINGS", "Exams", "Status"]
