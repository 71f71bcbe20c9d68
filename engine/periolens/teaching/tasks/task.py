"""What every task provides."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.profiles.stability import BORDERLINE_BELOW
from periolens.teaching.questions import Feedback, Question

LEVELS = ("clear", "close", "borderline")
CLEAR, CLOSE, BORDERLINE = range(3)
UNFIT = -1
_WORKUP = ("bone_loss_pct", "mobility", "tooth_furcation", "vertical_defect_mm")


class Task(ABC):
    name: ClassVar[str]
    """Also the kind of the task's first question."""
    title: ClassVar[str]
    topics: ClassVar[dict[str, str]]
    """What a case can be chosen to show."""
    needs: ClassVar[str]
    """What a mouth from a file must have."""
    batches: ClassVar[tuple[int, ...]]
    """How many mouths to simulate in turn, before settling for another level."""

    @abstractmethod
    def simulate(self, n: int, topic: str, seed: int) -> Exams:
        """Mouths among which the topic is common."""

    @abstractmethod
    def offers(self, exams: Exams) -> np.ndarray:
        """Whether each mouth shows each topic at each level: booleans of shape (n, topic, 3)."""

    @abstractmethod
    def ask(self, exam: Exams, teeth: tuple[int, ...]) -> tuple[Question, ...]:
        """The questions, with the engine's key."""

    @abstractmethod
    def explain(
        self, exam: Exams, question: Question, given: str, numbering: Numbering
    ) -> Feedback:
        """What decides the question, against the answer given."""

    def choose_teeth(
        self, exam: Exams, topic: int, level: int, rng: np.random.Generator
    ) -> tuple[int, ...]:
        """The teeth to ask about, for a task that names some."""
        return ()

    def can_ask(self, exam: Exams, teeth: tuple[int, ...]) -> bool:
        return not teeth and bool(self.offers(exam).any())

    def _one_hot(self, topic: np.ndarray, level: np.ndarray) -> np.ndarray:
        """From positions of shape (...) to booleans of shape (..., topic, 3); none if `UNFIT`."""
        is_topic = topic[..., None, None] == np.arange(len(self.topics))[:, None]
        return np.asarray(is_topic & (level[..., None, None] == np.arange(len(LEVELS))))


def for_classing(exams: Exams) -> Exams:
    """Worked-up mouths, with their bridges and dentures, less the findings that no class uses."""
    return exams.with_findings(**dict.fromkeys(_WORKUP, np.nan))


def level_of(kept: np.ndarray, *, clear_from: float) -> np.ndarray:
    """The level of an answer that survives the share `kept` of trials."""
    bands = [kept >= clear_from, kept >= BORDERLINE_BELOW, kept >= 0]
    return np.select(bands, [CLEAR, CLOSE, BORDERLINE], UNFIT)
