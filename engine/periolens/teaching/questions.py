"""What a student is asked, the answers that earn credit, and the words for both."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.grading import GRADES
from periolens.clinical.staging import STAGES
from periolens.exam.teeth import Numbering, tooth_name
from periolens.profiles.classes import PPC_NAMES, TPC_NAMES

NO_GRADE = "none"
_FEW_TEETH = 12
ANSWERS = {
    "ppc": {letter: f"PPC-{letter} {name}" for letter, name in PPC_NAMES.items()},
    "tpc": {letter: f"TPC-{letter} {name}" for letter, name in TPC_NAMES.items()},
    "stage": {"health": "Health", "gingivitis": "Gingivitis"}
    | {stage: f"Stage {stage}" for stage in STAGES},
    "grade": {grade: f"Grade {grade}" for grade in GRADES} | {NO_GRADE: "No grade"},
}
"""For each kind of question, its answers and their names. A `risk` is answered with a tooth."""

_PROMPTS = {
    "ppc": "Which profile class is this mouth?",
    "tpc": "Which class is tooth {tooth}?",
    "stage": "What is the diagnosis?",
    "grade": "What is the grade?",
    "risk": "Which tooth is most likely to be lost within 10 years?",
}


@dataclass(frozen=True)
class Question:
    """Every answer in `key` earns credit, and the first is the best."""

    kind: str
    options: tuple[str, ...]
    key: tuple[str, ...]
    tooth: int | None = None

    def prompt(self, numbering: Numbering = "universal") -> str:
        return _PROMPTS[self.kind].format(tooth=tooth_name(self.tooth or 0, numbering))

    def name(self, answer: str, numbering: Numbering = "universal") -> str:
        if self.kind in ANSWERS:
            return ANSWERS[self.kind][answer]
        return f"Tooth {tooth_name(tooth_of(answer), numbering)}"

    def key_text(self, numbering: Numbering = "universal") -> str:
        return " or ".join(self.name(answer, numbering) for answer in self.key)


@dataclass(frozen=True)
class Point:
    """A finding, and the indices of the teeth to look at."""

    text: str
    teeth: tuple[int, ...] = ()


@dataclass(frozen=True)
class Feedback:
    """`lead` introduces the `points`, which run from the weightiest. A `remark` qualifies them."""

    lead: str
    points: tuple[Point, ...]
    remark: str = ""

    @property
    def focus(self) -> int:
        """The first point with few enough teeth to be worth marking."""
        return next((at for at, p in enumerate(self.points) if len(p.teeth) <= _FEW_TEETH), 0)

    def teeth(self) -> tuple[int, ...]:
        """Those of the `focus`."""
        return self.points[self.focus].teeth if self.points else ()

    @property
    def text(self) -> str:
        return " ".join([f"{self.lead}.", *(f"{point.text}." for point in self.points)])


def answer_of(tooth: int) -> str:
    """A tooth as an answer: its Universal number, whatever numbering the student sees."""
    return str(tooth + 1)


def tooth_of(answer: str) -> int:
    return int(answer) - 1


def teeth_in(marked: np.ndarray) -> tuple[int, ...]:
    return tuple(np.flatnonzero(marked).tolist())
