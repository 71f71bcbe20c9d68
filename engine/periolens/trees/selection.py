"""Which predictors keep coming back when the patients are resampled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from periolens.progress import Progress, silent
from periolens.trees.growing import Settings, grow
from periolens.trees.sample import Sample
from periolens.trees.tree import Fork, Tree

KEEP_OVER = {"tooth": 0.5, "patient": 0.25}


@dataclass(frozen=True, eq=False)
class Selection:
    """The outcome of the bootstraps.

    Attributes
    ----------
    table
        A row a `predictor`: its `level`, the `frequency` of trees that use it and whether it is
        `kept`; for a number, the median of its first `cut`, and the middle 90% of those cuts from
        `cut_low` to `cut_high`.
    cuts
        For each numeric predictor, every cut in every tree.
    """

    bootstraps: int
    table: pd.DataFrame
    cuts: dict[str, np.ndarray]

    @property
    def kept(self) -> list[str]:
        return list(self.table["predictor"][self.table["kept"]])


def select(
    sample: Sample,
    settings: Settings,
    bootstraps: int,
    seed: tuple[int, ...],
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Selection:
    trees: list[Tree] = []
    tasks = (delayed(_bootstrap)(sample, settings, (*seed, draw)) for draw in range(bootstraps))
    for tree in Parallel(n_jobs, return_as="generator")(tasks):
        trees.append(tree)
        progress(len(trees) / bootstraps, f"Bootstrap {len(trees)} of {bootstraps}")
    rows, cuts = [], {}
    for predictor in sample.predictors:
        name = predictor.name
        using = [tree for tree in trees if name in tree.used]
        level = "patient" if name in sample.patient_level else "tooth"
        frequency = len(using) / bootstraps
        spread = [np.nan] * 3
        if using and predictor.kind == "numeric":
            by_tree = [_cuts_from_the_top(tree, name) for tree in using]
            cuts[name] = np.concatenate(by_tree)
            firsts = [each[0] for each in by_tree]
            spread = list(np.quantile(firsts, [0.5, 0.05, 0.95], method="inverted_cdf"))
        rows.append((name, level, frequency, frequency > KEEP_OVER[level], *spread))
    header = ["predictor", "level", "frequency", "kept", "cut", "cut_low", "cut_high"]
    table = pd.DataFrame(rows, columns=header)
    ordered = table.sort_values("frequency", ascending=False, kind="stable", ignore_index=True)
    return Selection(bootstraps, ordered, cuts)


def _bootstrap(sample: Sample, settings: Settings, seed: tuple[int, ...]) -> Tree:
    drawn = np.random.default_rng(seed).integers(sample.n_patients, size=sample.n_patients)
    return grow(sample.of_patients(drawn), settings).tree


def _cuts_from_the_top(tree: Tree, name: str) -> list[float]:
    nodes = sorted(tree.nodes, key=lambda entry: len(entry[0]))
    return [node.cut for _, node in nodes if isinstance(node, Fork) and node.predictor == name]
