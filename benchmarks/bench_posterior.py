"""The PPC posterior beside StepMix, with the same parameters and the same items."""

from collections.abc import Iterator

import numpy as np
from stepmix.stepmix import StepMix

from benchmarks.timing import Comparison, seconds
from periolens.latent.posterior import MISSING
from periolens.profiles.items import ppc_items
from periolens.profiles.model import PersonModel, shipped_person_model
from periolens.profiles.simulate import simulate

MOUTHS = 100_000


def as_stepmix(model: PersonModel, items: np.ndarray) -> tuple[StepMix, np.ndarray]:
    """StepMix holding the model's parameters, and the items as it reads them."""
    table = np.where(items == MISSING, np.nan, items).reshape(len(items), -1)
    peer = StepMix(len(model.letters), measurement="binary_nan", progress_bar=0, random_state=0)
    peer.fit(table[:200])
    parameters = {"pis": model.by_level[..., 1]}
    peer.set_parameters({"weights": model.shares, "measurement": parameters, "measurement_in": 224})
    return peer, table


def comparisons() -> Iterator[Comparison]:
    model, items = shipped_person_model(), ppc_items(simulate(MOUTHS))
    peer, table = as_stepmix(model, items)
    difference = np.abs(model.posterior(items) - peer.predict_proba(table)).max()
    yield Comparison(
        job=f"PPC posterior of {MOUTHS:,} mouths",
        ours_s=seconds(lambda: model.posterior(items), repeats=5),
        peer="StepMix `predict_proba`",
        peer_s=seconds(lambda: peer.predict_proba(table), repeats=5),
        target=5,
        remark=f"Largest difference {difference:.0e}",
    )
