"""A generalised linear mixed model tree (Fokkema et al. 2018).

Growing a tree around the patients' effects alternates with estimating them under that tree.
"""

from dataclasses import dataclass, replace

import numpy as np

from periolens.errors import InputError
from periolens.progress import Progress, silent
from periolens.trees.mixed import WIDE_SD, MixedModel, fit_mixed_model
from periolens.trees.sample import Sample
from periolens.trees.splitting import Candidate, Ranked, Teeth
from periolens.trees.tree import DEEPEST, Fork, Leaf, Node, Tree

_MOST_ROUNDS = 10
_FEWEST_TEETH_FOR_LAPLACE = 5


@dataclass(frozen=True)
class Settings:
    """The defaults are glmertree's. `min_leaf` counts teeth; `max_depth` counts forks."""

    alpha: float = 0.05
    min_leaf: int = 10
    max_depth: int = DEEPEST
    quadrature_points: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise InputError(f"The significance level must be between 0 and 1, not {self.alpha}.")
        if self.min_leaf < 1:
            raise InputError("The smallest leaf must hold at least 1 tooth.")
        if not 0 <= self.max_depth <= DEEPEST:
            raise InputError(f"The greatest depth must be from 0 to {DEEPEST}.")
        if self.quadrature_points not in (None, *range(1, 51)):
            raise InputError("Use from 1 to 50 quadrature points.")


@dataclass(frozen=True, eq=False)
class Grown:
    """`settled` is false if the alternation was cut short, before a tree came back."""

    tree: Tree
    model: MixedModel
    settled: bool = True


def grow(sample: Sample, settings: Settings, progress: Progress = silent) -> Grown:
    """Alternate until a tree comes back; of the trees in that cycle, keep the likeliest."""
    grower = _Grower(sample, settings)
    model = grower.model_without_forks()
    roots: list[Node] = [Leaf(0)]
    models = [model]
    root = roots[0]
    while len(roots) <= _MOST_ROUNDS:
        progress(1 - 0.6 ** (len(roots) - 1), f"Growing the tree, round {len(roots)}")
        root = grower.partition(model)
        if root in roots:
            break
        leaf = sample.leaf_in(Tree(root, sample.predictors))
        model = grower.mixed_model(leaf, start_sd=model.patient_sd)
        roots.append(root)
        models.append(model)
    settled = len(roots) <= _MOST_ROUNDS
    cycle = range(roots.index(root), len(roots))
    best = max(cycle, key=lambda index: models[index].log_likelihood)
    leaves = [Leaf(float(risk)) for risk in models[best].risks]
    return Grown(Tree(roots[best], sample.predictors).with_leaves(leaves), models[best], settled)


class _Grower:
    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        self.quadrature_points = settings.quadrature_points or 1
        self.columns = [
            Ranked(
                predictor,
                *np.unique(sample.values[predictor.name], return_inverse=True),
                of_patient=predictor.name in sample.patient_level,
            )
            for predictor in sample.predictors
        ]

    def model_without_forks(self) -> MixedModel:
        """This first fit also settles whether Laplace's approximation will do."""
        one_leaf = np.zeros(len(self.sample), dtype=int)
        model = self.mixed_model(one_leaf, start_sd=1)
        is_sparse = len(self.sample) < _FEWEST_TEETH_FOR_LAPLACE * self.sample.n_patients
        if self.settings.quadrature_points is None and (is_sparse or model.patient_sd > WIDE_SD):
            self.quadrature_points = 11
            return self.mixed_model(one_leaf, start_sd=1)
        return model

    def mixed_model(self, leaf: np.ndarray, start_sd: float) -> MixedModel:
        sample = self.sample
        return fit_mixed_model(
            leaf,
            sample.patient,
            sample.lost,
            sample.fitting_weights,
            start_sd=start_sd,
            quadrature_points=self.quadrature_points,
        )

    def partition(self, model: MixedModel) -> Node:
        """A tree with blank leaves."""
        return self._node(self.sample.fitting_weights.nonzero()[0], model, depth=0)

    def _node(self, rows: np.ndarray, model: MixedModel, depth: int) -> Node:
        chosen = self._choose(rows, model) if depth < self.settings.max_depth else None
        if chosen is None:
            return Leaf(0)
        predictor = chosen.ranked.predictor
        first_values, is_first = chosen.best_cut()
        first, second = (self._node(rows[side], model, depth + 1) for side in (is_first, ~is_first))
        fork = Fork(predictor.name, yes=second, no=first)
        if predictor.kind == "ordered":
            return replace(fork, levels=predictor.levels[int(first_values[-1]) + 1 :])
        if predictor.kind == "unordered":
            # The smaller side is named, so a category that is absent here joins the larger.
            is_named = is_first if is_first.mean() < 0.5 else ~is_first
            codes = np.unique(self.sample.values[predictor.name][rows[is_named]]).astype(int)
            fork = replace(fork, levels=tuple(predictor.levels[code] for code in codes))
            return replace(fork, yes=first, no=second) if is_named is is_first else fork
        return replace(fork, cut=float(first_values[-1]))

    def _choose(self, rows: np.ndarray, model: MixedModel) -> Candidate | None:
        """The least stable predictor, if it passes Bonferroni's correction."""
        sample, settings = self.sample, self.settings
        lost, patient = sample.lost[rows], sample.patient[rows]
        if len(rows) < 2 * settings.min_leaf or lost.min() == lost.max():
            return None
        teeth = Teeth(lost, sample.fitting_weights[rows], model.patient_odds[patient])
        mouths = teeth.as_patients(patient, model.patient_sd)
        candidates = [
            Candidate(column, rows, mouths if column.of_patient else teeth, settings.min_leaf)
            for column in self.columns
        ]
        log_ps = {each: each.test().log_p for each in candidates if len(each.order) > 1}
        if not log_ps:
            return None
        best = min(log_ps, key=log_ps.__getitem__)
        # Discarded predictors count, or whatever selection kept by luck would pass too easily.
        adjusted = 1 - (1 - np.exp(log_ps[best])) ** (len(log_ps) + sample.n_discarded)
        return best if adjusted < settings.alpha else None
