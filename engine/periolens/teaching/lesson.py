"""The mouths and figures of the guided lesson. Each is computed, so it follows the model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from periolens.exam import Exams
from periolens.latent.posterior import MISSING
from periolens.profiles.classes import LETTERS
from periolens.profiles.explain import explain
from periolens.profiles.items import INDICES, ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.partial_exam import belief
from periolens.profiles.published import DARIC
from periolens.profiles.simulate import example_patients, simulate
from periolens.profiles.stability import stability
from periolens.teaching.cases import anonymous
from periolens.teaching.drawing import draw_case
from periolens.teaching.sandbox import with_hygiene
from periolens.teaching.tasks import TASKS
from periolens.teaching.tasks.task import CLEAR, for_classing

MOUTHS_TRIED = 400


@cache
def example(ppc: str) -> Exams:
    return anonymous(for_classing(example_patients()[LETTERS.index(ppc)]))


@cache
def mouth_with(tpc: str) -> Exams:
    """A simulated mouth with a clear tooth of the class."""
    return draw_case(TASKS["tpc"], tpc, CLEAR, np.random.default_rng(LETTERS.index(tpc))).exam


@cache
def most_confused_with(ppc: str) -> str:
    """The other class that mouths simulated for this one most often get when probed again."""
    shares = stability(_mouths(ppc)).reprobing.mean(axis=0)
    shares[LETTERS.index(ppc)] = 0
    return LETTERS[int(shares.argmax())]


def telling_index(ppc: str, against: str) -> tuple[str, str]:
    """The index that speaks most for the example's class against another, and what it found."""
    why = explain(ppc_items(example(ppc)), shipped_person_model(), ppc, against)
    assert why is not None, "every example has a class"
    index = max(INDICES, key=why.by_index.__getitem__)
    return index, next(reason.text for reason in why.reasons if reason.index == index)


def diseased_share_of_health() -> float:
    """Of the paper's PPC-A, the share with moderate or severe periodontitis (Table 1)."""
    return float(DARIC.people[2:, 0].sum() / DARIC.class_sizes[0])


@cache
def classes_after(ppc: str, hygiene: bool | None) -> np.ndarray:
    """The share of a class's simulated mouths in each class, with plaque and inflammation set."""
    mouths = with_hygiene(_mouths(ppc), hygiene, hygiene)
    classes = shipped_person_model().posterior(ppc_items(mouths)).argmax(axis=1)
    return np.bincount(classes, minlength=len(LETTERS)) / len(classes)


@dataclass(frozen=True, eq=False)
class BayesTable:
    """By class: its share, the chance of the findings within it, and its probability given them."""

    prior: np.ndarray
    likelihood: np.ndarray
    posterior: np.ndarray


def bayes_table(findings: Mapping[tuple[str, int], bool]) -> BayesTable:
    """`findings` say yes or no for some (index, tooth)."""
    model = shipped_person_model()
    items = np.full((len(INDICES), 32), MISSING, np.int8)
    for (index, tooth), is_found in findings.items():
        items[INDICES.index(index), tooth] = is_found
    chances = np.where(items == 1, model.probabilities, 1 - model.probabilities)
    return BayesTable(model.shares, chances[:, items != MISSING].prod(axis=1), belief(items, model))


@cache
def _mouths(ppc: str) -> Exams:
    return simulate(MOUTHS_TRIED, ppc)
