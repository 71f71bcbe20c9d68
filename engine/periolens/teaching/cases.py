"""A case: one chart with nobody's name on it, and the questions asked of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from periolens.assessment.headline import INDEX_WORDS
from periolens.assessment.wording import bleeding_per_cent, listed, risk_factors, teeth_named
from periolens.clinical.dentition import (
    counted_teeth,
    lost_to_periodontitis,
    natural_teeth,
)
from periolens.clinical.measures import bleeding_share
from periolens.exam import FINDINGS, Exams
from periolens.exam.exams import RISK_FACTORS
from periolens.exam.teeth import Numbering
from periolens.latent.posterior import MISSING
from periolens.profiles.items import INDICES, ppc_items
from periolens.teaching.questions import Feedback, Question
from periolens.teaching.tasks.task import Task

_OLDEST = 90


@dataclass(frozen=True, eq=False)
class Case:
    """`exam` is `anonymous`, so it can go to a student's browser. `teeth` are those asked about."""

    task: Task
    exam: Exams
    is_simulated: bool
    teeth: tuple[int, ...] = ()

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        return self.task.ask(self.exam, self.teeth)

    @property
    def origin(self) -> str:
        return "Simulated patient" if self.is_simulated else "From the lecturer's file"

    def feedback(self, position: int, given: str, numbering: Numbering = "universal") -> Feedback:
        return self.task.explain(self.exam, self.questions[position], given, numbering)

    def facts(self, numbering: Numbering = "universal") -> list[str]:
        """What the task needs and the chart does not draw."""
        if self.task.name in ("ppc", "tpc"):
            return _unrecorded(self.exam)
        exam = self.exam
        facts = [risk_factors(exam)]
        if self.task.name == "risk":
            facts.append(f"Abutments: {_teeth(exam.abutment > 0, numbering)}")
        else:
            facts += _for_staging(exam, numbering)
        if (third_molars := natural_teeth(exam) & ~counted_teeth(exam)).any():
            facts.append(f"Third molars, which do not count: {_teeth(third_molars, numbering)}")
        return facts


def anonymous(exams: Exams) -> Exams:
    """The findings and risk factors alone: no name, number, date, note or drawn class."""
    info = exams.info[[column for column in RISK_FACTORS if column in exams.info]]
    if "age" in info:
        # An exact age can give a birthday away, and a very high one a person.
        info = info.assign(age=np.minimum(np.floor(exams.number("age")), _OLDEST))
    findings = {name: getattr(exams, name) for name in FINDINGS if exams.recorded(name)}
    return Exams.build(exams.status, info, **findings)


def _for_staging(exam: Exams, numbering: Numbering) -> list[str]:
    lost = lost_to_periodontitis(exam)
    bleeding = bleeding_share(exam)[0]
    defects = counted_teeth(exam) & (exam.vertical_defect_mm >= 3)
    return [
        f"Sites that bleed: {bleeding_per_cent(bleeding) if bleeding >= 0 else 'not recorded'}",
        f"Lost to periodontitis: {_teeth(lost, numbering)}",
        f"Vertical defects of 3 mm or more: {_teeth(defects, numbering)}",
    ]


def _teeth(marked: np.ndarray, numbering: Numbering) -> str:
    return teeth_named(marked[0], numbering, most=32) if marked.any() else "none recorded"


def _unrecorded(exam: Exams) -> list[str]:
    lacking = (ppc_items(exam)[0] == MISSING).all(axis=1)
    words = [INDEX_WORDS[index] for index, lacks in zip(INDICES, lacking, strict=True) if lacks]
    return [f"Not recorded: {listed(words)}"] if words else []
