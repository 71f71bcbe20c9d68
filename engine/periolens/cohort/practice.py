"""The patient records as a cohort, and the way back from one of its exams to the visit."""

import sys
from dataclasses import dataclass

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.progress import Progress, silent
from periolens.records.database import Records
from periolens.records.entries import Patient, Visit
from periolens.records.exchange import export_exams
from periolens.records.patients import find_patients
from periolens.records.visits import visits_of


@dataclass(frozen=True, eq=False)
class Practice:
    """The exams carry chart numbers and no names; `patients` are by chart number."""

    exams: Exams
    patients: dict[str, Patient]

    @classmethod
    def read(cls, records: Records, progress: Progress = silent) -> "Practice":
        exams = export_exams(records, progress=progress)
        return cls(exams, {it.chart_number: it for it in find_patients(records, limit=sys.maxsize)})

    def visit(self, records: Records, row: int) -> Visit:
        numbers, dates = self.exams.text("patient"), self.exams.text("date")
        n_before = ((numbers == numbers[row]) & (dates == dates[row]))[:row].sum()
        patient = self.patients.get(numbers[row])
        theirs = visits_of(records, patient.id) if patient else []
        that_day = [visit for visit in theirs if str(visit.date) == dates[row]]
        if len(that_day) <= n_before:
            raise InputError("This visit has been moved or deleted. Read the records again.")
        return that_day[int(n_before)]
