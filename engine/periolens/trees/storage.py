"""A tree as JSON. The file holds rules and counts, and nothing of any one patient."""

import json
from dataclasses import asdict
from typing import Any, get_args

from periolens.errors import InputError
from periolens.trees.predictors import Kind, Predictor
from periolens.trees.tree import DEEPEST, Fork, Leaf, Node, Tree

FORMAT = "periolens-tree"
VERSION = 1
MOST_BYTES = 1_000_000


def tree_to_json(tree: Tree) -> str:
    content = asdict(tree) | {"predictors": list(map(asdict, tree.used.values()))}
    return json.dumps({"format": FORMAT, "version": VERSION} | content, indent=1, allow_nan=False)


def tree_from_json(text: str | bytes, file_name: str = "The file") -> Tree:
    refusal = f"{file_name} is not a tree saved by Periolens"
    if len(text) > MOST_BYTES:
        raise InputError(f"{refusal}: it is over {MOST_BYTES:,} bytes.")
    try:
        content = json.loads(text)
        _require(isinstance(content, dict) and content.get("format") == FORMAT, "no format mark")
        _require(content["version"] == VERSION, f"format version {content['version']} is unknown")
        return _tree(content)
    except KeyError as error:
        raise InputError(f"{refusal}: it lacks {error}.") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{refusal} ({error}). Save one with `periolens fit tree`.") from error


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
    _require(kind in get_args(Kind), f"{name} is of an unknown kind")
    _require(bool(levels) == (kind in ("ordered", "unordered")), f"{name} has the wrong levels")
    label, unit = str(entry.get("label", "")), str(entry.get("unit", ""))
    return Predictor(name, kind, levels, label, unit, _pair(entry.get("limits"), -1e100, 1e100))


def _node(entry: dict[str, Any], predictors: dict[str, Predictor], depth: int) -> Node:
    if "risk" in entry:
        counts = (_optional(entry.get(name), 0, 1e9) for name in ("n", "events"))
        n, events = (None if count is None else int(count) for count in counts)
        observed, interval = _optional(entry.get("observed"), 0, 1), entry.get("interval")
        return Leaf(_number(entry["risk"], 0, 1), n, events, observed, _pair(interval, 0, 1))
    _require(depth < DEEPEST, f"deeper than {DEEPEST} forks")
    predictor, levels = predictors[entry["predictor"]], _levels(entry)
    fits = bool(levels) == bool(predictor.levels) and set(levels) <= set(predictor.levels)
    _require(fits, f"a fork on {predictor.name} has the wrong levels")
    yes, no = (_node(entry[side], predictors, depth + 1) for side in ("yes", "no"))
    cut = _number(entry["cut"], -1e100, 1e100) if predictor.kind == "numeric" else 0.0
    return Fork(predictor.name, yes, no, cut, levels)


def _levels(entry: dict[str, Any]) -> tuple[str, ...]:
    return tuple(map(str, entry.get("levels", ())))


def _number(value: Any, lowest: float, highest: float) -> float:
    _require(lowest <= value <= highest, f"{value} is not from {lowest:g} to {highest:g}")
    return float(value)


def _optional(value: Any, lowest: float, highest: float) -> float | None:
    return None if value is None else _number(value, lowest, highest)


def _pair(values: Any, lowest: float, highest: float) -> tuple[float, float] | None:
    if values is None:
        return None
    first, second = values
    return _number(first, lowest, highest), _number(second, first, highest)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
