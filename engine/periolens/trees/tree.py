"""A decision tree, published or fitted, and the one way to predict with it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from periolens.trees.predictors import Predictor

DEEPEST = 30
"""The most forks on one path."""


@dataclass(frozen=True)
class Leaf:
    """A group's risk and, where they are known, its counts and observed rate (95% interval)."""

    risk: float
    n: int | None = None
    events: int | None = None
    observed: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Fork:
    """Asks whether a number is over `cut` (yes is 1, no is 0), or a category is among `levels`."""

    predictor: str
    yes: "Fork | Leaf"
    no: "Fork | Leaf"
    cut: float = 0.0
    levels: tuple[str, ...] = ()


Node = Fork | Leaf
Path = tuple[tuple[Fork, bool], ...]
"""The forks from the root to a node, each with the answer given there."""


@dataclass(frozen=True, eq=False)
class Placement:
    """Where some rows fall. A row with a gap on its path has several leaves still possible.

    Attributes
    ----------
    possible : bool ndarray of shape (n_rows, n_leaves)
    asked : dict of bool ndarray of shape (n_rows,)
        For each predictor, the rows that meet it, or may meet it, on their way.
    needs : dict of bool ndarray of shape (n_rows,)
        Those of them in which it is not recorded.
    """

    possible: np.ndarray
    asked: dict[str, np.ndarray]
    needs: dict[str, np.ndarray]
    leaf_risks: np.ndarray

    @cached_property
    def leaf(self) -> np.ndarray:
        """Each row's position in `Tree.leaves`; -1 where that is not settled."""
        return np.where(self.possible.sum(axis=1) == 1, self.possible.argmax(axis=1), -1)

    @property
    def risk(self) -> np.ndarray:
        return np.where(self.leaf >= 0, self.leaf_risks[self.leaf], np.nan)

    @property
    def lowest(self) -> np.ndarray:
        return np.asarray(np.where(self.possible, self.leaf_risks, 1).min(axis=1))

    @property
    def highest(self) -> np.ndarray:
        return np.asarray(np.where(self.possible, self.leaf_risks, 0).max(axis=1))


@dataclass(frozen=True)
class Tree:
    """`about` says who the tree was made from. Groups are its leaves from 1, yes before no."""

    root: Node
    predictors: tuple[Predictor, ...]
    name: str = "Fitted tree"
    horizon_years: float | None = None
    about: str = ""

    @cached_property
    def nodes(self) -> list[tuple[Path, Node]]:
        """Every node with the path to it, depth first."""
        return list(_walk(self.root, ()))

    @cached_property
    def paths(self) -> list[Path]:
        """The path to each of `leaves`."""
        return [path for path, node in self.nodes if isinstance(node, Leaf)]

    @cached_property
    def leaves(self) -> list[Leaf]:
        return [node for _, node in self.nodes if isinstance(node, Leaf)]

    @cached_property
    def forks(self) -> list[Fork]:
        return [node for _, node in self.nodes if isinstance(node, Fork)]

    @cached_property
    def used(self) -> dict[str, Predictor]:
        """The predictors that some fork asks about, by name."""
        asked = {fork.predictor for fork in self.forks}
        return {each.name: each for each in self.predictors if each.name in asked}

    def with_leaves(self, leaves: Iterable[Leaf]) -> "Tree":
        """The same forks over other leaves."""
        waiting = iter(leaves)

        def rebuilt(node: Node) -> Node:
            if isinstance(node, Leaf):
                return next(waiting)
            return replace(node, yes=rebuilt(node.yes), no=rebuilt(node.no))

        return replace(self, root=rebuilt(self.root))

    def with_predictors(self, new: Mapping[str, Predictor]) -> "Tree":
        """The same tree, with each used predictor replaced by the one under its name."""

        def rebuilt(node: Node) -> Node:
            if isinstance(node, Leaf):
                return node
            name = new[node.predictor].name
            return replace(node, predictor=name, yes=rebuilt(node.yes), no=rebuilt(node.no))

        return replace(self, root=rebuilt(self.root), predictors=tuple(new.values()))

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's risk; NaN where a value on its path is missing (`place` gives the range)."""
        return self.place(rows).risk

    def place(self, rows: pd.DataFrame) -> Placement:
        """Send the rows of a table down the tree."""
        values = {name: predictor.read(rows) for name, predictor in self.used.items()}
        return self.place_values(values, len(rows))

    def place_one(self, values: Mapping[str, Any]) -> Placement:
        """The same for one row, in which a predictor that is left out is not recorded."""
        return self.place(pd.DataFrame([{name: values.get(name) for name in self.used}]))

    def place_values(self, values: Mapping[str, np.ndarray], n_rows: int) -> Placement:
        """The same for columns that `Predictor.read` has made."""
        possible = []
        asked = {name: np.zeros(n_rows, dtype=bool) for name in self.used}
        waiting = [(self.root, np.ones(n_rows, dtype=bool))]
        while waiting:
            node, here = waiting.pop()
            if isinstance(node, Leaf):
                possible.append(here)
                continue
            column = values[node.predictor]
            asked[node.predictor] |= here
            if node.levels:
                levels = self.used[node.predictor].levels
                yes = np.isin(column, [levels.index(level) for level in node.levels])
            else:
                yes = column > node.cut
            waiting += [(node.no, here & ~yes), (node.yes, here & (yes | np.isnan(column)))]
        needs = {name: rows & np.isnan(values[name]) for name, rows in asked.items()}
        risks = np.array([leaf.risk for leaf in self.leaves])
        return Placement(np.array(possible).T, asked, needs, risks)


def _walk(node: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    yield path, node
    if isinstance(node, Fork):
        yield from _walk(node.yes, (*path, (node, True)))
        yield from _walk(node.no, (*path, (node, False)))
