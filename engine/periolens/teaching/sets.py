"""A lecturer's set: the same cases for every student."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.records.codec import encode
from periolens.teaching.cases import Case
from periolens.teaching.drawing import Wish, draw_case, pick_cases
from periolens.teaching.practice import DIFFICULTIES, MIXED, MIXED_SHARES
from periolens.teaching.questions import Question
from periolens.teaching.tasks import TASKS
from periolens.teaching.tasks.task import LEVELS

MOST_CASES = 50
SEEDS = 2**32

KeyChanges = Mapping[tuple[int, int], tuple[str, ...]]
"""The answers that earn credit in the lecturer's view, by the position of case and question."""


@dataclass(frozen=True)
class Recipe:
    """What the lecturer chose. `task` is a name in `TASKS`, and `topics` are among its topics."""

    task: str
    topics: tuple[str, ...]
    difficulty: str = MIXED
    n_cases: int = 10
    seed: int = 0
    gives_feedback: bool = True

    def __post_init__(self) -> None:
        if self.task not in TASKS or self.difficulty not in DIFFICULTIES:
            raise InputError(f"Ask {', '.join(TASKS)}, at {', '.join(DIFFICULTIES)} difficulty.")
        known = TASKS[self.task].topics
        if not self.topics or not set(self.topics) <= known.keys():
            raise InputError(f"Choose one or more of {', '.join(known)}.")
        if not (1 <= self.n_cases <= MOST_CASES and 0 <= self.seed < SEEDS):
            raise InputError(f"A set has 1 to {MOST_CASES} cases, and a seed from 0 to 2³² − 1.")
        # A link keeps no order, so the order must not matter.
        object.__setattr__(self, "topics", tuple(each for each in known if each in self.topics))


@dataclass(frozen=True, eq=False)
class CaseSet:
    """`recipe` makes a simulated set again. A set from a file has none, and travels whole."""

    cases: tuple[Case, ...]
    gives_feedback: bool
    recipe: Recipe | None = None

    @cached_property
    def code(self) -> str:
        """Eight characters that change whenever a chart or a question does. No answer enters."""
        content = [(case.task.name, case.teeth, encode(case.exam)) for case in self.cases]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]

    def keyed(self, changes: KeyChanges) -> list[list[Question]]:
        """Each case's questions, with the lecturer's key in place of the engine's."""
        return [
            [
                replace(question, key=changes.get((at, position), question.key))
                for position, question in enumerate(case.questions)
            ]
            for at, case in enumerate(self.cases)
        ]


@lru_cache(maxsize=32)
def simulated_set(recipe: Recipe) -> CaseSet:
    rng = np.random.default_rng(recipe.seed)
    cases = [draw_case(TASKS[recipe.task], *wish, rng) for wish in _wishes(recipe, rng)]
    return CaseSet(tuple(cases), recipe.gives_feedback, recipe)


def set_from(exams: Exams, recipe: Recipe) -> CaseSet:
    """The mouths of a file that fit the recipe best; fewer than it asks for if they run out."""
    rng = np.random.default_rng(recipe.seed)
    cases = pick_cases(TASKS[recipe.task], exams, _wishes(recipe, rng), recipe.topics, rng)
    return CaseSet(tuple(cases), recipe.gives_feedback)


def _wishes(recipe: Recipe, rng: np.random.Generator) -> Sequence[Wish]:
    """The topics equally often and shuffled; if mixed, the levels from clear to borderline."""
    n = recipe.n_cases
    topics = rng.permutation(np.resize(rng.permutation(recipe.topics), n)).tolist()
    if recipe.difficulty != MIXED:
        return [(topic, LEVELS.index(recipe.difficulty)) for topic in topics]
    levels = np.searchsorted(np.cumsum(MIXED_SHARES), (np.arange(n) + 0.5) / n)
    return list(zip(topics, levels.tolist(), strict=True))
