"""A tree as JSON. The file holds rules and counts, and nothing of any one patient."""

from dataclasses import asdict
from typing import Any, get_args

from periolens.formats.saved import SavedFormat, require
from periolens.trees.predictors import Kind, Predictor
from periolens.trees.tree import DEEPEST, Fork, Leaf, Node, Tree

SAVED = SavedFormat(
    "periolens-tree", 1, "a tree", "Save one with `periolens fit tree --save`.", 1_000_000
)


def tree_to_json(tree: Tree) -> str:
    return SAVED.write(asdict(tree) | {"predictors": list(map(asdict, tree.used.values()))})


def tree_from_json(text: str | bytes, file_name: str = "The file") -> Tree:
    return SAVED.read(text, file_name, _tree)


def _tree(content: dict[str, Any]) -> Tree:
    predictors = {each.name: each for each in map(_predictor, content["predictors"])}
    return Tree(
        root=_node(content["root"], predictors, depth=0),
        predictors=tuple(predictors.values()),
        name=str(content["name"]),
        horizon_years=_optional(content.get("horizon_years"), 1e-6, 100),
        about=str(content.get("about", "")),
    )


def _predictor(entry: dict[str, Any]) -> Predictor:
    name, kind, levels = str(entry["name"]), entry["kind"], _levels(entry)
    require(kind in get_args(Kind), f"{name} is of an unknown kind")
    require(bool(levels) == (kind in ("ordered", "unordered")), f"{name} has the wrong levels")
    label, unit = str(entry.get("label", "")), str(entry.get("unit", ""))
    return Predictor(name, kind, levels, label, unit, _pair(entry.get("limits"), -1e100, 1e100))


def _node(entry: dict[str, Any], predictors: dict[str, Predictor], depth: int) -> Node:
    if "risk" in entry:
        counts = (_optional(entry.get(name), 0, 1e9) for name in ("n", "events"))
        n, events = (None if count is None else int(count) for count in counts)
        observed, interval = _optional(entry.get("observed"), 0, 1), entry.get("interval")
        return Leaf(_number(entry["risk"], 0, 1), n, events, observed, _pair(interval, 0, 1))
    require(depth < DEEPEST, f"deeper than {DEEPEST} forks")
    predictor, levels = predictors[entry["predictor"]], _levels(entry)
    fits = bool(levels) == bool(predictor.levels) and set(levels) <= set(predictor.levels)
    require(fits, f"a fork on {predictor.name} has the wrong levels")
    yes, no = (_node(entry[side], predictors, depth + 1) for side in ("yes", "no"))
    cut = _number(entry["cut"], -1e100, 1e100) if predictor.kind == "numeric" else 0.0
    return Fork(predictor.name, yes, no, cut, levels)


def _levels(entry: dict[str, Any]) -> tuple[str, ...]:
    return tuple(map(str, entry.get("levels", ())))


def _number(value: Any, lowest: float, highest: float) -> float:
    require(lowest <= value <= highest, f"{value} is not from {lowest:g} to {highest:g}")
    return float(value)


def _optional(value: Any, lowest: float, highest: float) -> float | None:
    return None if value is None else _number(value, lowest, highest)


def _pair(values: Any, lowest: float, highest: float) -> tuple[float, float] | None:
    if values is None:
        return None
    first, second = values
    return _number(first, lowest, highest), _number(second, first, highest)
