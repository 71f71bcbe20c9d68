"""Simulated exams: whole mouths of each profile class, healthy ones, and the example patients."""

from functools import cache

import numpy as np

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.profiles.classes import LETTERS
from periolens.profiles.published import DARIC
from periolens.profiles.simulation.examples import most_typical
from periolens.profiles.simulation.healthy import draw_intact_mouths
from periolens.profiles.simulation.mouths import draw_mouths
from periolens.profiles.simulation.recipe import shipped_recipes
from periolens.profiles.simulation.workup import with_workup

MAX_MOUTHS = 200_000
_CANDIDATES = 500


def simulate(n: int, ppc: str | None = None, seed: int = 0, *, workup: bool = False) -> Exams:
    """`n` exams with all seven indices, recession, age and risk factors.

    Parameters
    ----------
    ppc : str, optional
        The class to draw, A to G; by default all, in the shares of the paper's cohort. It is kept
        in `info` as `simulated_class`. As with real patients, a few score as a neighbouring class.
    workup : bool
        Add what staging and prognosis need (see `with_workup`), to the same mouths.
    """
    rng = _generator(n, seed)
    if ppc is None:
        drawn = rng.choice(len(LETTERS), n, p=DARIC.shares)
    elif ppc in LETTERS:
        drawn = np.full(n, LETTERS.index(ppc))
    else:
        raise InputError(f"{ppc!r} is not a profile class. Choose from {', '.join(LETTERS)}.")
    exams = draw_mouths([shipped_recipes()[letter] for letter in LETTERS], drawn, rng)
    return with_workup(exams, rng) if workup else exams


def simulate_intact(n: int, seed: int = 0, *, gingivitis: bool = False) -> Exams:
    """Young adults with no attachment loss and no depth over 3 mm, with their workup.

    Under 10% of sites bleed or, with `gingivitis`, 10% or more. `simulated_class` is blank.
    """
    rng = _generator(n, seed)
    return with_workup(draw_intact_mouths(n, rng, gingivitis=gingivitis), rng)


def example_patients() -> Exams:
    """One clear, typical mouth for each class, A to G, with its workup."""
    examples = _examples()
    return examples.with_findings(info=examples.info.copy())


@cache
def _examples() -> Exams:
    exams = Exams.concat(
        [
            most_typical(simulate(_CANDIDATES, letter, seed=k, workup=True), k)
            for k, letter in enumerate(LETTERS)
        ]
    )
    names = [f"Simulated PPC-{letter}" for letter in LETTERS]
    return exams.with_findings(info=exams.info.assign(patient=names))


def _generator(n: int, seed: int) -> np.random.Generator:
    if not 1 <= n <= MAX_MOUTHS:
        raise InputError(f"Simulate from 1 to {MAX_MOUTHS:,} mouths at a time, not {n:,}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    return np.random.default_rng(seed)
