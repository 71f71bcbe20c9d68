"""Fits the simulator to the NHANES mouths of each class, then moves it to Table 2."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from periolens.exam import Exams
from periolens.exam.sites import extent
from periolens.exam.teeth import INTERPROXIMAL
from periolens.profiles import tooth_types
from periolens.profiles.calibration import borrowed
from periolens.profiles.items import DEPTH_MM, LOSS_MM, ppc_items
from periolens.profiles.model import PersonModel
from periolens.profiles.published import DARIC
from periolens.profiles.simulation.likeness import combined, site_nearness, tooth_nearness
from periolens.profiles.simulation.mouths import draw_mouths
from periolens.profiles.simulation.recipe import IS_DIRECT, LEVELS_MM, Recipe

_TRIAL_MOUTHS, _ROUNDS = 2000, 6
_SCORED_AS_DRAWN = 0.91
_NARROWINGS = (0, 0.35, 0.7, 0.95)
"""Shares of the variation between a class's mouths to turn into variation within each."""
_POOLED_SITES = 40
"""A class's pattern is drawn towards everyone's as strongly as by this many sites."""
_SOURCE = (
    "Presence, offsets, cuts and likeness are fitted to the NHANES 2009-2012 mouths of each class. "
    "The other chances follow patterns at Creighton. All are moved to Morelli et al. 2017, Table 2."
)


def fit_recipe(exams: Exams, classes: np.ndarray, model: PersonModel, k: int) -> Recipe:
    """The recipe of class `k`, from everyone's exams and classes."""
    members = exams[classes == k]
    present = _presence(members, k)
    chances = {"present": present} | borrowed.sign_chances(present, k)
    readings = {"depth": exams.pd_mm, "recession": exams.rec_mm}
    offsets, cuts = {}, {}
    for name, levels in LEVELS_MM.items():
        everyone, _ = _fit_ordinal(readings[name], levels, np.zeros((16, 6)))
        offsets[name], cuts[name] = _fit_ordinal(readings[name][classes == k], levels, everyone)
    unlike = {
        "present": {"tooth": 1},
        "depth": {"site": 1},
        "recession": {"site": 1},
        "both": {"site": 0},
    }
    recipe = Recipe(*map(_plain, (chances, offsets, cuts, unlike)))
    for _ in range(_ROUNDS):
        recipe = _with_closer_likeness(recipe, members)
    for narrowing in _NARROWINGS:
        final = _with_published_extents(_with_narrower_spread(recipe, narrowing), k)
        trial = draw_mouths([final], np.zeros(_TRIAL_MOUTHS, int), np.random.default_rng(2))
        if np.mean(model.posterior(ppc_items(trial)).argmax(axis=1) == k) >= _SCORED_AS_DRAWN:
            break
    return final


def recipes_text(recipes: dict[str, Recipe]) -> str:
    classes = {letter: asdict(recipe) for letter, recipe in recipes.items()}
    text = json.dumps({"source": _SOURCE, "classes": classes}, indent=1)
    return re.sub(r"\[[^][]*\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


def pairwise_correlation(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Between the columns of two tables with gaps, and how many rows each pair rests on."""
    seen = [~np.isnan(table) for table in (first, second)]
    centred = [
        np.nan_to_num(table - np.nansum(table, axis=0) / np.maximum(mask.sum(axis=0), 1))
        for table, mask in zip((first, second), seen, strict=True)
    ]
    (x, y), (has_x, has_y) = centred, (mask.astype(np.float32) for mask in seen)
    scale = np.sqrt(((x**2).T @ has_y) * (has_x.T @ y**2))
    return x.T @ y / np.maximum(scale, 1e-9), (has_x.T @ has_y) * (scale > 0)


def _presence(members: Exams, k: int) -> np.ndarray:
    """The class's own pattern of lost teeth, at the tooth count of Table 2."""
    pattern = (tooth_types.sum_by_type(members.present).sum(axis=0) + 1) / (2 * len(members) + 2)
    return borrowed.levelled(pattern, np.ones(16), DARIC.teeth[k] / 32)


def _fit_ordinal(
    readings_mm: np.ndarray, levels: np.ndarray, pooled: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Offsets that give each site its mean, and cuts that give each level its frequency."""
    reached = np.stack([(readings_mm >= level).sum(axis=0) for level in [-99, *levels[1:]]])
    by_type = tooth_types.sum_by_type(reached.swapaxes(1, 2)).T
    sites, reached = by_type[..., :1], by_type[..., 1:]
    kind = np.eye(2)[IS_DIRECT.astype(int)]

    def by_kind(values: np.ndarray) -> np.ndarray:
        return np.asarray(kind.T @ values.sum(axis=0))

    wanted = ndtri((by_kind(reached) + 0.01) / (by_kind(sites) + 0.02))
    offsets, cuts = pooled.copy(), -wanted
    for _ in range(40):
        expected = sites * ndtr(offsets[..., None] - kind @ cuts)
        gap = (reached - expected).sum(axis=-1) - _POOLED_SITES * (offsets - pooled)
        offsets += 0.6 * gap / (sites[..., 0] + _POOLED_SITES)
        cuts += 0.6 * (ndtri(by_kind(expected) / by_kind(sites)).clip(-7, 7) - wanted)
    return tooth_types.with_third_molars_from_second(offsets.T).T, cuts


def _with_closer_likeness(recipe: Recipe, members: Exams) -> Recipe:
    """Rounding to millimetres weakens a correlation, so the weights are found by trial."""
    rng = np.random.default_rng(0)
    present = recipe.draw_presence(rng, _TRIAL_MOUTHS)
    trial = _pairs(present, *recipe.readings_mm(recipe.draw_latent(rng, _TRIAL_MOUTHS)))
    real = _pairs(members.present, members.pd_mm, members.rec_mm)
    likeness = {}
    for name, weights in recipe.likeness.items():
        nearness = _nearness(name)
        (wanted, support), (found, _) = real[name], trial[name]
        design = np.stack([matrix.ravel() for matrix in nearness.values()])
        weighted = design * support.ravel()
        steps = np.linalg.solve(weighted @ design.T, weighted @ (wanted - found).ravel())
        likeness[name] = {
            kind: weights.get(kind, 0) + step for kind, step in zip(nearness, steps, strict=True)
        }
    return replace(recipe, likeness=_plain(likeness))


def _with_narrower_spread(recipe: Recipe, narrowing: float) -> Recipe:
    """A real class ends at its borders and a normal curve does not, so more of it would stray."""
    likeness = {}
    for name, weights in recipe.likeness.items():
        moved = narrowing * combined(_nearness(name), weights).mean()
        local = {"mouth": -moved, "region of arch": moved}
        likeness[name] = {kind: weight + local.get(kind, 0) for kind, weight in weights.items()}
    return replace(recipe, likeness=_plain(likeness))


def _nearness(name: str) -> dict[str, np.ndarray]:
    return tooth_nearness() if name == "present" else site_nearness()


def _pairs(
    present: np.ndarray, depth: np.ndarray, recession: np.ndarray
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    present, depth, recession = (
        values.reshape(len(values), -1).astype(np.float32) for values in (present, depth, recession)
    )
    return {
        "present": pairwise_correlation(present, present),
        "depth": pairwise_correlation(depth, depth),
        "recession": pairwise_correlation(recession, recession),
        "both": pairwise_correlation(depth, recession),
    }


def _with_published_extents(recipe: Recipe, k: int) -> Recipe:
    """Move the deep end of the depths, then all recession, to the two extents of Table 2."""
    rng = np.random.default_rng(1)
    blank = np.where(recipe.draw_presence(rng, 2 * _TRIAL_MOUTHS), 0, np.nan)[..., None]
    latent = recipe.draw_latent(rng, 2 * _TRIAL_MOUTHS)

    def moved(name: str, shift: float) -> Recipe:
        # The shallow depths, which are most of a chart, stay as NHANES has them.
        reach = np.interp(LEVELS_MM[name][1:], [2, DEPTH_MM[0]], [0, 1]) if name == "depth" else 1
        cuts = np.sort(np.array(recipe.cuts[name]) - shift * reach)
        return replace(recipe, cuts=recipe.cuts | _plain({name: cuts}))

    def excess(shift: float, name: str) -> float:
        depth, recession = moved(name, shift).readings_mm(latent)
        if name == "depth":
            found, wanted = extent(depth + blank, at_least=DEPTH_MM[0]), DARIC.pd_extent_pct
        else:
            found = extent(depth + recession + blank, at_least=LOSS_MM[0], sites=INTERPROXIMAL)
            wanted = DARIC.ial_extent_pct
        return float(100 * np.nanmean(found) - wanted[k])

    for name in LEVELS_MM:
        recipe = moved(name, brentq(excess, -2, 2, (name,), xtol=0.005))
    return recipe


def _plain(values: Any) -> Any:
    """Dictionaries and lists of numbers with three decimals, as they are shipped."""
    if isinstance(values, dict):
        return {name: _plain(value) for name, value in values.items()}
    return np.round(values, 3).tolist()
