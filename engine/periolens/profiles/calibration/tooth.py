"""Fits the tooth classes: a latent class likelihood, held to Figure 2 and to textbook teeth.

NHANES teeth give the probing items, decay and fillings. Simulated mouths of each PPC add bleeding,
gingival index, plaque and crowns, which no public data has all together.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from periolens.latent.posterior import MISSING
from periolens.profiles.calibration import tooth_guards
from periolens.profiles.calibration.textbook import textbook_teeth
from periolens.profiles.classes import LETTERS, TPC_NAMES
from periolens.profiles.items import PERIODONTAL_ITEMS, TOOTH_ITEMS
from periolens.profiles.model import RECONSTRUCTION, ToothModel
from periolens.profiles.published import DARIC, TPC_PCT_WITHIN_PPC

_SHARPNESS = 12
_FIGURE_WEIGHT, _RULE_WEIGHT, _START_WEIGHT = 300.0, 4.0, 0.0005
_RULE_MARGIN = 0.2
_ROUNDS, _STEPS = 30, 300
_IMPOSSIBLE = -50.0
_POSSIBLE = tooth_guards.possible_levels()
_HAS_SOURCE = ~np.isin(TOOTH_ITEMS, tooth_guards.WITHOUT_SOURCE)
_UNINFORMATIVE = (0.95, 0.05, 0)
_SOURCES = {
    **dict.fromkeys(TOOTH_ITEMS, "calibrated: NHANES 2009-2012 teeth, held to Figure 2"),
    **dict.fromkeys(("coronal_decay", "coronal_filling"), "calibrated: NHANES 2011-2012 teeth"),
    **dict.fromkeys(
        ("bop", "gi", "plaque", "crown"), "assumed: simulated to Table 2, held to Figure 2"
    ),
    **dict.fromkeys(tooth_guards.WITHOUT_SOURCE, "assumed: no source; the same in every class"),
}


def fit_tooth_model(real: np.ndarray, simulated: Sequence[np.ndarray]) -> ToothModel:
    """From the `tpc_items` of NHANES, and those of simulated mouths of each PPC, A to G."""
    objective = _Objective(real, simulated)
    parameters = objective.start
    for _ in range(_ROUNDS):
        options = {"maxiter": _STEPS, "maxcor": 20}
        parameters = minimize(objective, parameters, method="L-BFGS-B", jac=True, options=options).x
        model = _model(parameters)
        misnamed = {
            letter: tooth_guards.misnamed_teeth(model.shares, model.probabilities, letter)
            for letter in tooth_guards.NAMESAKES
        }
        if not any(map(len, misnamed.values())):
            return model
        for letter, teeth in misnamed.items():
            objective.add_rule(teeth, np.tile(np.array(LETTERS) != letter, (len(teeth), 1)))
    raise RuntimeError("The tooth classes could not be kept from teeth that they do not describe.")


class _Objective:
    """The loss and its gradient. The parameters are 7 log shares, then (7, 14, 3) logits."""

    def __init__(self, real: np.ndarray, simulated: Sequence[np.ndarray]) -> None:
        groups = [items.reshape(-1, len(TOOTH_ITEMS)) for items in (real, *simulated)]
        groups = [teeth[(teeth[:, PERIODONTAL_ITEMS] != MISSING).any(axis=1)] for teeth in groups]
        teeth = np.concatenate(groups)
        keys = (teeth - MISSING) @ 4 ** np.arange(len(TOOTH_ITEMS))
        _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
        members = np.split(pattern, np.cumsum([len(group) for group in groups])[:-1])
        frequency = np.array([np.bincount(m, minlength=len(first)) / len(m) for m in members])
        self.patterns, self.within_ppc = _indicators(teeth[first]), frequency[1:]
        self.frequency = (frequency[0] + _share_of_teeth() @ self.within_ppc) / 2
        self.figure = np.array(
            [
                [TPC_PCT_WITHIN_PPC.get(ppc, {}).get(tpc, np.nan) for tpc in LETTERS]
                for ppc in LETTERS
            ]
        )
        textbook, classes = textbook_teeth()
        self.ruled, self.allowed = _indicators(textbook), np.eye(len(LETTERS), dtype=bool)[classes]
        seen = self.allowed.T @ self.ruled / self.allowed.sum(axis=0)[:, None]
        self.start = np.log(np.concatenate([np.ones(len(LETTERS)), seen.ravel() + 0.1]))

    def add_rule(self, teeth: np.ndarray, allowed: np.ndarray) -> None:
        """These teeth must get one of the classes that are `allowed` for them."""
        self.ruled = np.vstack([self.ruled, _indicators(teeth)])
        self.allowed = np.vstack([self.allowed, allowed])

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        shares, probabilities = _unpacked(parameters)
        logs = np.log(probabilities, out=np.full(_POSSIBLE.shape, _IMPOSSIBLE), where=_POSSIBLE)
        logs = logs.reshape(len(LETTERS), -1)
        loss, by_share, by_log = 0.0, np.zeros_like(shares), np.zeros_like(logs)
        for teeth, term in ((self.patterns, self._misfit), (self.ruled, self._broken_rules)):
            value, by_joint = term(logs @ teeth.T + np.log(shares)[:, None])
            loss += value
            by_share += by_joint.sum(axis=1)
            by_log += by_joint @ teeth
        by_level = by_log.reshape(_POSSIBLE.shape) * _POSSIBLE
        by_logit = by_level - probabilities * by_level.sum(axis=-1, keepdims=True)
        slope = np.concatenate([by_share - shares * by_share.sum(), by_logit.ravel()])
        moved = parameters - self.start
        return loss + _START_WEIGHT * moved @ moved, slope + 2 * _START_WEIGHT * moved

    def _misfit(self, joint: np.ndarray) -> tuple[float, np.ndarray]:
        likelihood = logsumexp(joint, axis=0)
        member = softmax(_SHARPNESS * joint, axis=0)
        gap = np.nan_to_num(self.within_ppc @ member.T - self.figure / 100)
        by_member = 2 * _FIGURE_WEIGHT * gap.T @ self.within_ppc
        by_joint = _SHARPNESS * member * (by_member - (member * by_member).sum(axis=0))
        loss = _FIGURE_WEIGHT * (gap**2).sum() - self.frequency @ likelihood
        return loss, by_joint - self.frequency * np.exp(joint - likelihood)

    def _broken_rules(self, joint: np.ndarray) -> tuple[float, np.ndarray]:
        teeth = np.arange(joint.shape[1])
        best = np.where(self.allowed.T, joint, -np.inf).argmax(axis=0)
        excess = np.maximum(joint - joint[best, teeth] + _RULE_MARGIN, 0) * ~self.allowed.T
        by_joint = 2 * _RULE_WEIGHT * excess
        by_joint[best, teeth] -= by_joint.sum(axis=0)
        return _RULE_WEIGHT * (excess**2).sum(), by_joint


def _share_of_teeth() -> np.ndarray:
    return np.asarray(DARIC.shares * DARIC.teeth / (DARIC.shares @ DARIC.teeth))


def _indicators(teeth: np.ndarray) -> np.ndarray:
    """A column for each level of each item that has a source."""
    marks = (teeth[..., None] == np.arange(3)) & _HAS_SOURCE[:, None]
    return np.asarray(marks.reshape(len(teeth), _POSSIBLE[0].size), dtype=float)


def _unpacked(parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shares, logits = np.split(parameters, [len(LETTERS)])
    logits = np.where(_POSSIBLE, logits.reshape(_POSSIBLE.shape), -np.inf)
    return softmax(shares), softmax(logits, axis=-1)


def _model(parameters: np.ndarray) -> ToothModel:
    shares, probabilities = _unpacked(parameters)
    probabilities[:, ~_HAS_SOURCE] = _UNINFORMATIVE
    sources = np.array([_SOURCES[item] for item in TOOTH_ITEMS], dtype=object)[:, None]
    is_ruled_out = ~_POSSIBLE | (probabilities == 1)
    return ToothModel(
        name=RECONSTRUCTION,
        letters=LETTERS,
        class_names=tuple(TPC_NAMES.values()),
        shares=shares.round(5),
        probabilities=np.maximum(probabilities.round(5), 1e-5 * _POSSIBLE),
        sources=np.where(is_ruled_out, "assumed: follows from the class's name", sources),
        share_sources=("calibrated: NHANES and simulated teeth, held to Figure 2",) * len(LETTERS),
    )
