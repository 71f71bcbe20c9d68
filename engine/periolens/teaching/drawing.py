"""Finds a case that shows a topic at a level: among simulated mouths, or in a lecturer's file."""

from collections.abc import Sequence

import numpy as np

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.teaching.cases import Case, anonymous
from periolens.teaching.tasks.task import LEVELS, Task

MOST_CONSIDERED = 500
_MOST_BATCHES = 30

Wish = tuple[str, int]
"""A topic and a level."""


def draw_case(task: Task, topic: str, level: int, rng: np.random.Generator) -> Case:
    """A simulated case. Where a topic lacks the level, as health lacks borderline, the nearest."""
    position = list(task.topics).index(topic)
    last = len(task.batches) - 1
    for turn in range(_MOST_BATCHES):
        exams = task.simulate(task.batches[min(turn, last)], topic, int(rng.integers(2**32)))
        gaps = _gaps(task.offers(exams)[:, position], level)
        if gaps.min() == 0 or (turn >= last and np.isfinite(gaps.min())):
            return _case(task, exams[int(gaps.argmin())], position, level, rng, is_simulated=True)
    raise InputError(f"No case of {task.topics[topic]} could be simulated. Choose another.")


def pick_cases(
    task: Task,
    exams: Exams,
    wishes: Sequence[Wish],
    topics: Sequence[str],
    rng: np.random.Generator,
) -> list[Case]:
    """A different mouth for each wish, while mouths of any of the `topics` last."""
    is_simulated = "simulated_class" in exams.info
    exams = exams[rng.permutation(len(exams))[:MOST_CONSIDERED]]
    offers = task.offers(exams)
    if not offers.any():
        raise InputError(f"No mouth in the file suits this question, which needs {task.needs}.")
    names = np.array(list(task.topics))
    offers = offers & np.isin(names, topics)[:, None]
    if not offers.any():
        raise InputError("The file has no mouth of the kinds chosen. Choose more of them.")
    cases = []
    for topic, level in wishes:
        gaps = _gaps(offers, level) + len(LEVELS) * (names != topic)
        if not np.isfinite(gaps.min()):
            break
        row, position = map(int, np.unravel_index(gaps.argmin(), gaps.shape))
        cases.append(_case(task, exams[row], position, level, rng, is_simulated=is_simulated))
        offers[row] = False
    return cases


def _gaps(offers: np.ndarray, level: int) -> np.ndarray:
    """How far the nearest level on offer, along the last axis, is from the one wanted."""
    return np.asarray(np.where(offers, np.abs(np.arange(len(LEVELS)) - level), np.inf).min(axis=-1))


def _case(
    task: Task, exam: Exams, topic: int, level: int, rng: np.random.Generator, *, is_simulated: bool
) -> Case:
    return Case(task, anonymous(exam), is_simulated, task.choose_teeth(exam, topic, level, rng))
