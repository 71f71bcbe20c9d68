"""One student's way through some cases: an endless supply, or a lecturer's set."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

import numpy as np

from periolens.teaching.cases import Case
from periolens.teaching.files import Results
from periolens.teaching.practice import Mark, Response, marks_of, next_case, read_response
from periolens.teaching.sets import CaseSet
from periolens.teaching.tasks.task import Task


class Round(ABC):
    """Cases are answered in order. `at` is the one in view, and `answered` is by position."""

    gives_feedback = True

    def __init__(self) -> None:
        self.name = uuid4().hex
        self.at = 0
        self.answered: dict[int, list[Mark]] = {}

    @abstractmethod
    def case(self, at: int) -> Case | None: ...

    @abstractmethod
    def title(self, at: int) -> str: ...

    @property
    def marks(self) -> list[Mark]:
        return [mark for marks in self.answered.values() for mark in marks]

    def follow(self, at: int, responses: Mapping[str, Any]) -> None:
        """Catch up with the student. An answer stands, however often or differently it is sent."""
        while str(due := len(self.answered)) in responses and (case := self.case(due)):
            response = read_response(responses[str(due)], case.questions)
            self.answered.setdefault(due, marks_of(case.questions, response))
        self.at = max(self.at, min(at, len(self.answered)))


class Endless(Round):
    def __init__(self, task: Task, difficulty: str) -> None:
        super().__init__()
        self.task, self.difficulty = task, difficulty
        self._drawn: dict[int, Case] = {}

    def case(self, at: int) -> Case | None:
        return self._drawn.get(at)

    def title(self, at: int) -> str:
        return f"Case {at + 1}"

    def draw(self, at: int) -> None:
        """Have a case ready at a position. It leans to the mistakes made until now."""
        if at not in self._drawn:
            case = next_case(self.task, self.difficulty, self.marks, np.random.default_rng())
            self._drawn.setdefault(at, case)
        self._drawn.pop(self.at - 1, None)

    def set_difficulty(self, difficulty: str) -> None:
        """Go on with other cases, under a new name: an answer on its way is to the old ones."""
        if difficulty != self.difficulty:
            self.difficulty, self.name, self._drawn = difficulty, uuid4().hex, {}
            self.at = len(self.answered)


class Sitting(Round):
    def __init__(self, case_set: CaseSet) -> None:
        super().__init__()
        self.case_set, self.gives_feedback = case_set, case_set.gives_feedback

    def case(self, at: int) -> Case | None:
        return self.case_set.cases[at] if at < len(self.case_set.cases) else None

    def title(self, at: int) -> str:
        return f"Case {at + 1} of {len(self.case_set.cases)}"

    @property
    def is_finished(self) -> bool:
        return self.case(self.at) is None

    def results(self, student: str) -> Results:
        responses = tuple(
            Response(tuple(mark.given for mark in marks), marks[0].sure)
            for marks in self.answered.values()
        )
        return Results(student, self.name, responses)
