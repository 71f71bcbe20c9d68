"""A student's answers so far: what is confused with what, and which case should come next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from periolens.errors import InputError
from periolens.teaching.cases import Case
from periolens.teaching.drawing import draw_case
from periolens.teaching.questions import ANSWERS, Question
from periolens.teaching.tasks.task import LEVELS, Task

MIXED = "mixed"
DIFFICULTIES = (*LEVELS, MIXED)
MIXED_SHARES = (0.5, 0.3, 0.2)
SURENESS = ("Guessing", "Fairly sure", "Certain")
_REMEMBERED = 20
_WEIGHT_OF_A_MISS = 3


@dataclass(frozen=True)
class Response:
    """An answer to each question of one case. `sure` is a position in `SURENESS`."""

    answers: tuple[str, ...]
    sure: int


@dataclass(frozen=True)
class Mark:
    """One answer to one question."""

    question: Question
    given: str
    sure: int

    @property
    def is_right(self) -> bool:
        return self.given in self.question.key


@dataclass(frozen=True)
class Confusion:
    """`count` times, `key` was taken for `given`. Both are names."""

    key: str
    given: str
    count: int


def read_response(saved: Any, questions: Sequence[Question]) -> Response:
    """From `[answers, sure]`, as a results file and the browser have it."""
    match saved:
        case [list(answers), int(sure)] if (
            sure in range(len(SURENESS))
            and len(answers) == len(questions)
            and all(given in asked.options for given, asked in zip(answers, questions, strict=True))
        ):
            return Response(tuple(answers), int(sure))
    raise InputError("An answer does not fit its question.")


def marks_of(questions: Sequence[Question], response: Response) -> list[Mark]:
    pairs = zip(questions, response.answers, strict=True)
    return [Mark(question, given, response.sure) for question, given in pairs]


def confusions(marks: Iterable[Mark]) -> list[Confusion]:
    """The commonest first. One tooth taken for another says nothing of the next mouth."""
    pairs = Counter(
        (mark.question.name(mark.question.key[0]), mark.question.name(mark.given))
        for mark in marks
        if not mark.is_right and mark.question.kind in ANSWERS
    )
    return [Confusion(key, given, count) for (key, given), count in pairs.most_common()]


def by_sureness(marks: Sequence[Mark]) -> dict[str, tuple[int, int]]:
    """The answers that were right, and all answers, at each sureness that was used."""
    return {
        SURENESS[sure]: (
            sum(mark.is_right for mark in marks if mark.sure == sure),
            sum(mark.sure == sure for mark in marks),
        )
        for sure in sorted({mark.sure for mark in marks})
    }


def topic_shares(task: Task, marks: Sequence[Mark]) -> np.ndarray:
    """How often each topic should come up: more for both sides of each recent mistake."""
    recent = [mark for mark in marks if mark.question.kind == task.name][-_REMEMBERED:]
    missed = Counter(
        answer
        for mark in recent
        if not mark.is_right
        for answer in (mark.question.key[0], mark.given)
    )
    weights = np.array([1 + _WEIGHT_OF_A_MISS * missed[topic] for topic in task.topics])
    return np.asarray(weights / weights.sum())


def next_case(task: Task, difficulty: str, marks: Sequence[Mark], rng: np.random.Generator) -> Case:
    topic = str(rng.choice(list(task.topics), p=topic_shares(task, marks)))
    is_mixed = difficulty == MIXED
    level = int(rng.choice(len(LEVELS), p=MIXED_SHARES)) if is_mixed else LEVELS.index(difficulty)
    return draw_case(task, topic, level, rng)
