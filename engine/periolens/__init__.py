"""Periodontal profile classes, prognosis, diagnosis and the dental models behind them."""

from importlib import import_module
from typing import Any

# Each name is imported on first use: scikit-learn alone takes over a second to load.
_HOMES = {
    "Exams": "exam",
    "InputError": "errors",
    "LatentClassModel": "latent.estimator",
    "fit_counts": "regression.counts",
    "fit_tree": "trees.fit",
    "read_exams": "formats.exams",
    "read_table": "formats.tables",
    "score": "assessment.scores",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'periolens' has no attribute {name!r}")
    return getattr(import_module(f"periolens.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
