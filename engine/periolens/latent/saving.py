"""Models as JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from periolens.formats.saved import SavedFormat, require
from periolens.latent.model import ClassModel, Item, Predictor, level_mask

SAVED = SavedFormat(
    "periolens latent class model",
    1,
    "a model",
    "Save one with `periolens fit lca --save`.",
    20_000_000,
)


def to_json(model: ClassModel) -> str:
    saved = {
        "n": model.n,
        "classes": model.classes,
        "target": model.target,
        "class_shares": model.shares.tolist(),
        "item_probabilities": model.by_level(model.probabilities),
        "labels": {item.name: item.label for item in model.items if item.label},
        "predictors": [asdict(predictor) for predictor in model.predictors],
        "coefficients": None if model.coefficients is None else model.coefficients.tolist(),
        "cautions": model.cautions,
    }
    return SAVED.write(saved)


def load(path: str | Path) -> ClassModel:
    return from_json(SAVED.bytes_of(path), str(path))


def from_json(text: str | bytes, name: str = "The file") -> ClassModel:
    return SAVED.read(text, name, _read)


def _read(saved: dict[str, Any]) -> ClassModel:
    by_item = saved["item_probabilities"]
    items = tuple(
        Item(name, tuple(levels), str(saved["labels"].get(name, "")))
        for name, levels in by_item.items()
    )
    exists = level_mask(items)
    probabilities = np.zeros((len(saved["classes"]), *exists.shape))
    cells = [values for levels in by_item.values() for values in levels.values()]
    probabilities[:, exists] = np.array(cells, dtype=float).T
    predictors = tuple(
        Predictor(str(entry["name"]), tuple(map(str, entry["levels"])))
        for entry in saved["predictors"]
    )
    model = ClassModel(
        items=items,
        classes=tuple(map(str, saved["classes"])),
        shares=np.array(saved["class_shares"], dtype=float),
        probabilities=probabilities,
        n=float(saved["n"]),
        target=int(saved["target"]),
        predictors=predictors,
        coefficients=np.array(saved["coefficients"], dtype=float) if predictors else None,
        cautions=tuple(map(str, saved["cautions"])),
    )
    require(_is_sound(model), "its probabilities do not add up")
    return model


def _is_sound(model: ClassModel) -> bool:
    n_classes, coefficients = len(model.classes), model.coefficients
    has_levels = level_mask(model.items).any(axis=1)
    return bool(
        model.shares.shape == (len(set(model.classes)),) == (n_classes,)
        and 0 <= model.target < n_classes
        and 0 < model.n < np.inf
        and min(model.shares.min(), model.probabilities.min()) >= 0
        and np.isclose(model.shares.sum(), 1)
        and np.allclose(model.probabilities.sum(axis=-1), has_levels)
        and (coefficients is None or coefficients.shape == (n_classes, len(model.terms)))
        and (coefficients is None or np.isfinite(coefficients).all())
    )
