"""The one drawing of a tree: from left to right, with a row for each leaf."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from periolens.exam.teeth import PALETTE
from periolens.figures.style import label, new_figure
from periolens.trees.tree import Fork, Leaf, Path, Tree
from periolens.trees.wording import question, risk_text, rule, value_text

_ROW_PX = 48
_LINES = {
    "unlit": {"color": "#98A1AA", "width": 1.25},
    "possible": {"color": "#2A9DA6", "width": 2.5, "dash": "dot"},
    "certain": {"color": "#2A9DA6", "width": 4},
}
_LIT_BOX = {"bgcolor": PALETTE["primary"], "font": {"color": "#FFFFFF", "size": 13}}
_BOX = {"bgcolor": "rgba(140, 150, 160, 0.22)", "font": {"size": 13}}
_INDENT = 0.025
_RISK_PX = 50


def tree_figure(
    tree: Tree, values: Mapping[str, Any] | None = None, *, estimated: Collection[str] = ()
) -> go.Figure:
    """The tree. With one row's `values`, its path lights up and each fork on it shows its value.

    A missing value lights both ways on, dotted. `estimated` names values that were not measured.
    """
    lit = np.zeros(len(tree.leaves), dtype=bool)
    if values is not None:
        lit = tree.place_one(values).possible[0]
    lit_paths = [_turns(path) for path, on in zip(tree.paths, lit, strict=True) if on]
    places = _places(tree)
    lines: dict[str, list[tuple[Any, Any]]] = {style: [] for style in _LINES}
    notes, answers = [], []
    for path, node in tree.nodes:
        turns = _turns(path)
        n_lit = sum(other[: len(turns)] == turns for other in lit_paths)
        x, y = places[turns]
        if path:
            from_x, from_y = places[turns[:-1]]
            style = "unlit" if not n_lit else "certain" if n_lit == len(lit_paths) else "possible"
            # A line leaves from the edge of its fork's box, which is half a row high.
            stem, edge = from_x + _INDENT, from_y + (-0.25 if turns[-1] else 0.25)
            lines[style] += [(stem, edge), (stem, y), (x, y), (None, None)]
            answers.append((stem, y, "yes " if turns[-1] else "no "))
        if isinstance(node, Leaf):
            notes.append(_risk(node, y, is_lit=n_lit > 0, hover=rule(tree, path)))
        else:
            text = _fork_text(tree, node, values if n_lit else None, estimated)
            notes.append(_box(text, x, y, is_lit=n_lit > 0))
    hidden = {"visible": False, "fixedrange": True}
    has_counts = any(leaf.n is not None for leaf in tree.leaves)
    return new_figure(
        [
            *(_line(points, style) for style, points in lines.items() if points),
            _texts(answers, "middle left"),
            _texts(
                [(1, y, _group(leaf, y)) for y, leaf in enumerate(tree.leaves)],
                "middle right",
                _RISK_PX,
            ),
        ],
        height=_ROW_PX * len(tree.leaves) + 20,
        annotations=notes,
        showlegend=False,
        margin={"l": 12, "r": 250 if has_counts else 125, "t": 10, "b": 10},
        xaxis=hidden | {"range": [-0.035, 1]},
        yaxis=hidden | {"range": [len(tree.leaves) - 0.5, -0.5]},
    )


def _turns(path: Path) -> tuple[bool, ...]:
    return tuple(answer for _, answer in path)


def _places(tree: Tree) -> dict[tuple[bool, ...], tuple[float, float]]:
    """A fork sits between its two sides' rows, so that no two labels ever share a row."""
    depth = max(map(len, tree.paths))
    leaves = [_turns(path) for path in tree.paths]
    places = {turns: (1.0, float(row)) for row, turns in enumerate(leaves)}
    for row, turns in enumerate(leaves[1:]):
        last_no = max(step for step, answer in enumerate(turns) if not answer)
        places[turns[:last_no]] = (0.72 * last_no / depth, row + 0.5)
    return places


def _line(points: list[tuple[Any, Any]], style: str) -> go.Scatter:
    x, y = zip(*points, strict=True)
    return go.Scatter(x=x, y=y, mode="lines", line=_LINES[style], name=style, hoverinfo="skip")


def _texts(texts: list[tuple[float, float, str]], side: str, clear_px: int = 0) -> go.Scatter:
    """Words without a box. As a trace, they draw in a fraction of the time of annotations."""
    return go.Scatter(
        x=[x for x, _, _ in texts],
        y=[y for _, y, _ in texts],
        text=[text for _, _, text in texts],
        textposition=side,
        mode="markers+text",
        marker={"size": 2 * clear_px, "opacity": 0},  # Text keeps clear of its marker.
        cliponaxis=False,
        hoverinfo="skip",
    )


def _box(text: str, x: float, y: float, *, is_lit: bool) -> dict[str, Any]:
    placing = {"x": x, "y": y, "xanchor": "left", "showarrow": False, "borderpad": 3}
    return {"text": text} | placing | (_LIT_BOX if is_lit else _BOX)


def _fork_text(
    tree: Tree, fork: Fork, values: Mapping[str, Any] | None, estimated: Collection[str]
) -> str:
    text = label(question(tree, fork))
    if values is None:
        return text
    own = value_text(tree.used[fork.predictor], values.get(fork.predictor))
    return f"{text}  <b>{label(own)}{', estimated' if fork.predictor in estimated else ''}</b>"


def _risk(leaf: Leaf, y: float, *, is_lit: bool, hover: str) -> dict[str, Any]:
    at_the_edge = {"xref": "paper", "width": _RISK_PX, "align": "right"}
    box = _box(f"<b>{risk_text(leaf.risk)}</b>", 1, y, is_lit=is_lit)
    return box | at_the_edge | {"hovertext": label(hover).replace("; ", "<br>")}


def _group(leaf: Leaf, row: int) -> str:
    counts = "" if leaf.n is None or leaf.events is None else f": {leaf.events:,} of {leaf.n:,}"
    return "<br>".join(filter(None, [f"Group {row + 1}{counts}", _observed(leaf)]))


def _observed(leaf: Leaf) -> str:
    if leaf.observed is None or leaf.interval is None:
        return ""
    return f"observed {risk_text(leaf.observed)} ({risk_text(*leaf.interval)})"
