"""A tree's forks, rules and risks in words."""

import math
from typing import Any

import pandas as pd

from periolens.trees.predictors import Predictor
from periolens.trees.tree import Fork, Path, Tree


def question(tree: Tree, fork: Fork) -> str:
    predictor = tree.used[fork.predictor]
    if predictor.kind == "yes_no":
        return f"{predictor.title}?"
    if fork.levels:
        return f"{predictor.title}: {' or '.join(fork.levels)}?"
    return f"{predictor.title} over {fork.cut:g}{predictor.unit}?"


def value_text(predictor: Predictor, value: Any) -> str:
    if pd.isna(value):
        return "not recorded"
    if predictor.levels:
        return str(value)
    if predictor.kind == "yes_no":
        return "yes" if value else "no"
    return f"{value:g}{predictor.unit}"


def rule(tree: Tree, path: Path) -> str:
    """What the rows at the end of a path have in common, with each predictor named once."""
    answers: dict[str, list[tuple[Fork, bool]]] = {}
    for fork, answer in path:
        answers.setdefault(fork.predictor, []).append((fork, answer))
    return "; ".join(_condition(tree.used[name], given) for name, given in answers.items()) or "All"


def risk_text(lowest: float, highest: float | None = None) -> str:
    """`22.3%`, or a range such as `2.2–5.7%`."""
    if highest is None or highest == lowest:
        return f"{lowest:.1%}"
    return f"{100 * lowest:.1f}–{highest:.1%}"


def of_100(lowest: float, highest: float | None = None) -> str:
    """`22 of 100 such teeth`, or `2 to 6 of 100 such teeth`."""
    low, high = (round(100 * risk) for risk in (lowest, lowest if highest is None else highest))
    if low != high:
        return f"{low} to {high} of 100 such teeth"
    return f"{ {0: 'fewer than 1', 100: 'more than 99'}.get(low, low) } of 100 such teeth"


def horizon_text(tree: Tree) -> str:
    """`within 10 years`."""
    if tree.horizon_years is None:
        return "during follow-up"
    return f"within {tree.horizon_years:g} year{'' if tree.horizon_years == 1 else 's'}"


def _condition(predictor: Predictor, given: list[tuple[Fork, bool]]) -> str:
    if predictor.kind == "yes_no":
        return f"{predictor.title}: {value_text(predictor, given[0][1])}"
    if predictor.levels:
        left = [
            level
            for level in predictor.levels
            if all((level in fork.levels) == answer for fork, answer in given)
        ]
        return f"{predictor.title}: {' or '.join(left)}"
    over = max((fork.cut for fork, answer in given if answer), default=-math.inf)
    up_to = min((fork.cut for fork, answer in given if not answer), default=math.inf)
    if over == -math.inf:
        return f"{predictor.title} up to {up_to:g}{predictor.unit}"
    end = "" if up_to == math.inf else f" to {up_to:g}"
    return f"{predictor.title} over {over:g}{end}{predictor.unit}"
