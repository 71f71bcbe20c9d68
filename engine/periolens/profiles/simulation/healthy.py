"""Mouths with an intact periodontium, which the paper's cohort of older adults hardly holds."""

import numpy as np

from periolens.exam import Exams
from periolens.exam.sites import count_sites
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.profiles.simulation.mouths import draw_people, exams_of
from periolens.profiles.simulation.recipe import shipped_recipes

_BLEEDING_SHARE = {False: (0.0, 0.08), True: (0.13, 0.6)}
_AGES = (30, 45)


def draw_intact_mouths(n: int, rng: np.random.Generator, *, gingivitis: bool) -> Exams:
    """The sulci of PPC-A on 28 teeth, with the base of every sulcus at the enamel's edge."""
    recipe = shipped_recipes()["A"]
    latent = recipe.draw_latent(rng, n)
    depth = (recipe.readings_mm(latent)[0] + gingivitis).clip(1, 3)
    tendency = latent[:, 0] + rng.standard_normal((n, 32, 1)) + rng.standard_normal((n, 32, 6))
    tendency[:, IS_THIRD_MOLAR] = -np.inf
    rank = (-tendency).reshape(n, -1).argsort().argsort().reshape(tendency.shape)
    n_sites = 6 * np.count_nonzero(~IS_THIRD_MOLAR)
    bleeds = rank < n_sites * rng.uniform(*_BLEEDING_SHARE[gingivitis], (n, 1, 1))
    bleeding = count_sites(bleeds)
    findings = {
        "pd_mm": depth,
        "rec_mm": -depth,
        "bop": bleeds,
        "gi": np.digitize(bleeding, [1, 3] if gingivitis else [3]),
        "plaque": (bleeding + rng.integers(-1, 2, (n, 32)) > (0 if gingivitis else 1))[..., None],
        "crown": np.zeros((n, 32)),
    }
    people = draw_people(np.zeros(n, int), rng)
    people = people.assign(simulated_class="", age=rng.integers(*_AGES, n).astype(float))
    return exams_of(np.tile(~IS_THIRD_MOLAR, (n, 1)), findings, people)
