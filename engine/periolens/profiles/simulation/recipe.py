"""The fitted summary of one class's mouths, and mouths drawn from it by a Gaussian copula."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from statistics import NormalDist

import numpy as np

from periolens.exam.sites import count_sites
from periolens.exam.teeth import DIRECT
from periolens.profiles.simulation import likeness
from periolens.profiles.tooth_types import TYPE_OF_TOOTH

RECIPES_FILE = "simulator.json"
LEVELS_MM = {"depth": np.arange(0, 13), "recession": np.arange(-5, 11)}
IS_DIRECT = np.isin(np.arange(6), DIRECT)

# Assumed: no public data has all seven indices. They keep the bleeding of two sites on a tooth as
# alike as at Creighton, and let inflammation, plaque and crowns come in runs and in mirror pairs.
_TOOTH_LIKENESS = {"mouth": 0.04, "region of arch": 0.14, "neighbours": 0.3, "tooth": 0.52}
_BLEEDING_FROM_DEPTH, _BLEEDING_FROM_GUM = 0.45, 0.68
_GI_FROM_GUM, _PLAQUE_FROM_GUM = 0.75, 0.5

_GRID = np.arange(-16, 16, 1 / 64)


@dataclass(frozen=True, eq=False)
class Recipe:
    """A site's reading is the number of `cuts` that a normal variable plus its `offsets` reaches.

    Attributes
    ----------
    chances : 16 tooth types, for `present`, `crown`, `gi`, `plaque` and a site's `bop`
    offsets : 16 tooth types by 6 sites, for `depth` and `recession`
    cuts : interproximal and direct sites by one less than `LEVELS_MM`, for the same two
    likeness : the weight of each kind of nearness, for `present`, those two, and `both` together
    """

    chances: dict[str, list[float]]
    offsets: dict[str, list[list[float]]]
    cuts: dict[str, list[list[float]]]
    likeness: dict[str, dict[str, float]]

    def draw(self, rng: np.random.Generator, n: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Which teeth are present, (n, 32), and findings for every tooth, present or not."""
        present = self.draw_presence(rng, n)
        latent = self.draw_latent(rng, n)
        depth, recession = self.readings_mm(latent)
        probing = {"pd_mm": depth, "rec_mm": recession}
        return present, probing | self._draw_signs(rng, latent[:, 0])

    def draw_presence(self, rng: np.random.Generator, n: int) -> np.ndarray:
        latent = likeness.correlated_normals(rng, n, self._presence_mixing)
        return np.asarray(latent > self._thresholds["present"])

    def draw_latent(self, rng: np.random.Generator, n: int) -> np.ndarray:
        """The normal variables behind depth and recession, of shape (n, 2, 32, 6)."""
        return likeness.correlated_normals(rng, n, self._site_mixing).reshape(n, 2, 32, 6)

    def readings_mm(self, latent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Depth and recession. The base of a pocket is never above the enamel's edge."""
        table, zero_at = self._lookup
        readings = table.take((latent * 64 + zero_at).astype(np.intp))
        return readings[:, 0], np.maximum(readings[:, 1], -readings[:, 0])

    def _draw_signs(self, rng: np.random.Generator, depth: np.ndarray) -> dict[str, np.ndarray]:
        fields = likeness.correlated_normals(rng, 4 * len(depth), _tooth_mixing())
        gum, redness, plaque, crown = fields.reshape(4, -1, 32)
        rest = (1 - _BLEEDING_FROM_DEPTH**2 - _BLEEDING_FROM_GUM**2) ** 0.5
        tendency = _BLEEDING_FROM_DEPTH * depth + rest * rng.standard_normal(depth.shape, "f")
        bleeds = tendency > (self._thresholds["bop"] - _BLEEDING_FROM_GUM * gum)[..., None]
        inflamed = _blend(gum, redness, _GI_FROM_GUM) > self._thresholds["gi"]
        has_plaque = _blend(gum, plaque, _PLAQUE_FROM_GUM) > self._thresholds["plaque"]
        return {
            "bop": bleeds,
            # Löe and Silness: an inflamed gum that bleeds is grade 2.
            "gi": inflamed * (1 + (count_sites(bleeds) >= 3).view(np.int8)),
            "plaque": has_plaque[..., None],
            "crown": crown > self._thresholds["crown"],
        }

    @cached_property
    def _thresholds(self) -> dict[str, np.ndarray]:
        quantile = NormalDist().inv_cdf
        return {
            name: np.array([-quantile(chance) for chance in chances], np.float32)[TYPE_OF_TOOTH]
            for name, chances in self.chances.items()
        }

    @cached_property
    def _presence_mixing(self) -> np.ndarray:
        nearness = likeness.tooth_nearness()
        return likeness.mixing_matrix(likeness.combined(nearness, self.likeness["present"]))

    @cached_property
    def _site_mixing(self) -> np.ndarray:
        depth, both, recession = (
            likeness.combined(likeness.site_nearness(), self.likeness[name])
            for name in ("depth", "both", "recession")
        )
        return likeness.mixing_matrix(np.block([[depth, both], [both, recession]]))

    @cached_property
    def _lookup(self) -> tuple[np.ndarray, np.ndarray]:
        """Readings on a fine grid, which is far quicker than a search; and each site's origin."""
        table = [
            levels[np.searchsorted(cuts, _GRID + 1 / 128)]
            for name, levels in LEVELS_MM.items()
            for cuts in self.cuts[name]
        ]
        offsets = np.array([self.offsets[name] for name in LEVELS_MM])[:, TYPE_OF_TOOTH]
        row = 2 * np.arange(2)[:, None, None] + IS_DIRECT
        zero_at = (row + 0.5) * len(_GRID) + 64 * offsets
        return np.concatenate(table).astype(np.int8), zero_at.astype(np.float32)


@cache
def shipped_recipes() -> dict[str, Recipe]:
    text = files("periolens.profiles").joinpath("data", RECIPES_FILE).read_text("utf-8")
    return {letter: Recipe(**fields) for letter, fields in json.loads(text)["classes"].items()}


@cache
def _tooth_mixing() -> np.ndarray:
    return likeness.mixing_matrix(likeness.combined(likeness.tooth_nearness(), _TOOTH_LIKENESS))


def _blend(shared: np.ndarray, own: np.ndarray, correlation: float) -> np.ndarray:
    return np.asarray(correlation * shared + (1 - correlation**2) ** 0.5 * own)
