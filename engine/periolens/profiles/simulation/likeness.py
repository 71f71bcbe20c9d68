"""How teeth and sites vary together: each correlation is a weighted sum of kinds of nearness."""

from functools import cache

import numpy as np

from periolens.exam.teeth import DIRECT, IS_THIRD_MOLAR, IS_UPPER, POSITION, SITES

_SIDE = np.repeat([-1, 1, 1, -1], 8)
_ALONG_ARCH = _SIDE * (POSITION - 0.5)


@cache
def tooth_nearness() -> dict[str, np.ndarray]:
    """Matrices of shape (32, 32)."""
    arch = _same(IS_UPPER)
    return {
        "mouth": np.ones((32, 32)),
        "arch": arch,
        "region": _near(POSITION, 3),
        "region of arch": arch * _near(POSITION, 2),
        "neighbours": arch * _near(_ALONG_ARCH, 1.5),
        "mirror tooth": arch * _same(POSITION),
        "third molars": np.outer(IS_THIRD_MOLAR, IS_THIRD_MOLAR).astype(float),
        "tooth": np.eye(32),
    }


@cache
def site_nearness() -> dict[str, np.ndarray]:
    """Matrices of shape (192, 192)."""
    teeth = {
        name: np.kron(matrix, np.ones((6, 6)))
        for name, matrix in tooth_nearness().items()
        if name != "third molars"
    }
    site = np.tile(np.arange(6), 32)
    face = _same(np.array([name[-1] for name in SITES])[site])
    kind = _same(np.isin(site, DIRECT))
    distal = np.array([name.startswith("d") - name.startswith("m") for name in SITES])
    space = teeth["arch"] * _same((_ALONG_ARCH[:, None] + _SIDE[:, None] * distal / 2).ravel())
    return teeth | {
        "kind of site": kind,
        "face of arch": face * teeth["arch"],
        "face of region": face * kind * teeth["region of arch"],
        "face of neighbours": face * teeth["neighbours"],
        "face of tooth": face * teeth["tooth"],
        "mirror site": teeth["mirror tooth"] * _same(site),
        "interdental space": space,
        "papilla": space * face,
        "site": np.eye(192),
    }


def combined(nearness: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return np.asarray(sum(weight * nearness[name] for name, weight in weights.items()))


def mixing_matrix(correlation: np.ndarray) -> np.ndarray:
    """The matrix that gives independent standard normals this correlation, or the nearest valid."""
    values, vectors = np.linalg.eigh(correlation)
    # The symmetric root is unique, so a seed gives the same mouths whichever LAPACK is installed.
    root = (vectors * np.sqrt(values.clip(0.01))) @ vectors.T
    return np.asarray(root / np.linalg.norm(root, axis=0), dtype=np.float32)


def correlated_normals(rng: np.random.Generator, n: int, mixing: np.ndarray) -> np.ndarray:
    return np.asarray(rng.standard_normal((n, len(mixing)), dtype=np.float32) @ mixing)


def _same(labels: np.ndarray) -> np.ndarray:
    return np.asarray(labels[:, None] == labels, dtype=float)


def _near(places: np.ndarray, reach: float) -> np.ndarray:
    return np.asarray(np.exp(-np.abs(places[:, None] - places) / reach))
