"""Examining on a budget: what some steps reveal of a hidden mouth, and the best order."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from periolens.exam import FINDINGS, Exams, Status
from periolens.latent.posterior import MISSING, log_joint, normalise
from periolens.profiles.items import INDICES, ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.partial_exam import belief
from periolens.profiles.simulate import simulate

Step = int | str
"""Every index on one tooth, or one index on every tooth."""

_TRIAL_MOUTHS = 2000
COUNTING = "present"
SWEEPS = {
    COUNTING: (),
    "pd": ("pd_mm",),
    "ial": ("cal_mm",),
    "bop": ("bop",),
    "gi": ("gi",),
    "plaque": ("plaque", "tooth_plaque"),
    "crown": ("crown",),
}
"""The findings that each index puts on the chart."""


def cost(step: Step) -> int:
    """The rules of the game, and not measured times."""
    return 1 if isinstance(step, int) else 2 if step in (COUNTING, "crown") else 4


def open_steps(exam: Exams, taken: Sequence[Step], budget: int) -> list[Step]:
    """The steps that can be paid for and tell something. Teeth are counted before any sweep."""
    is_counted = COUNTING in taken
    teeth = np.flatnonzero(exam.present[0] | (not is_counted)).tolist()
    left = budget - sum(map(cost, taken))
    steps: list[Step] = [*teeth, *(SWEEPS if is_counted else [COUNTING])]
    return [step for step in steps if step not in taken and cost(step) <= left]


def known_items(exam: Exams, taken: Sequence[Step]) -> np.ndarray:
    """`ppc_items` of shape (7, 32), as far as the steps have revealed them."""
    return np.where(_seen(taken), ppc_items(exam)[0], np.int8(MISSING))


def revealed(exam: Exams, taken: Sequence[Step]) -> Exams:
    """The chart so far. What is not yet seen is not recorded, so it never reaches the browser."""
    teeth = _teeth(taken)
    swept = {name for index in _sweeps(taken) for name in SWEEPS[index]}
    findings = {
        name: np.where((teeth | (name in swept)).reshape(32, -1), values.reshape(32, -1), np.nan)
        for name in FINDINGS
        if not np.isnan(values := getattr(exam, name)).all()
    }
    status = np.where(teeth | (COUNTING in taken), exam.status, Status.UNEXAMINED)
    shaped = {name: values.reshape(FINDINGS[name].shape) for name, values in findings.items()}
    return Exams.build(status, None, note="", notices=(), **shaped)


def beliefs(exam: Exams, taken: Sequence[Step]) -> np.ndarray:
    """Class probabilities before any step and after each, of shape (steps + 1, 7)."""
    known = [known_items(exam, taken[:n]) for n in range(len(taken) + 1)]
    return belief(np.array(known), shipped_person_model())


def best_order(exam: Exams, budget: int) -> list[Step]:
    """Each time, the step expected to tell most for its cost. It sees only what a student would.

    Steps are tried on simulated mouths. The model's own expectation takes teeth as independent,
    and so spends the budget on neighbours, which do no better than teeth picked at random.
    """
    taken: list[Step] = []
    while steps := open_steps(exam, taken, budget):
        gains = _gains(taken, steps, beliefs(exam, taken)[-1])
        taken.append(steps[int(np.argmax(gains / [cost(step) for step in steps]))])
    return taken


def _gains(taken: Sequence[Step], steps: Sequence[Step], now: np.ndarray) -> np.ndarray:
    """How much each step raises the probability of a mouth's own class, with classes as `now`."""
    model, (codes, classes) = shipped_person_model(), _trial_mouths()
    weights = (now / np.bincount(classes))[classes]
    seen = _seen(taken).ravel()

    def evidence(items: np.ndarray) -> np.ndarray:
        return log_joint(codes[:, items], np.ones_like(now), model.by_level[:, items])

    def worth(joint: np.ndarray) -> float:
        return float(weights @ normalise(joint)[np.arange(len(classes)), classes])

    before = np.log(model.shares) + evidence(seen)
    after = [worth(before + evidence(_seen([step]).ravel() & ~seen)) for step in steps]
    return np.asarray(np.subtract(after, worth(before)))


@cache
def _trial_mouths() -> tuple[np.ndarray, np.ndarray]:
    items = ppc_items(simulate(_TRIAL_MOUTHS))
    return items.reshape(len(items), -1), shipped_person_model().posterior(items).argmax(axis=1)


def _seen(taken: Sequence[Step]) -> np.ndarray:
    return np.asarray(np.isin(INDICES, _sweeps(taken))[:, None] | _teeth(taken))


def _teeth(taken: Sequence[Step]) -> np.ndarray:
    return np.isin(np.arange(32), [step for step in taken if isinstance(step, int)])


def _sweeps(taken: Sequence[Step]) -> list[str]:
    return [step for step in taken if isinstance(step, str)]
