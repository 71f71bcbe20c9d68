"""How often a protocol gives the class that the full exam gives.

`python -m periolens.profiles.partial_exam_agreement TABLE...` measures the shipped figures from
the NHANES tables OHXPER and OHXDEN of 2009-2012, as is needed whenever the class parameters change.
"""

import json
import sys
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from periolens.exam import Exams
from periolens.formats.exams import read_exams
from periolens.formats.write import write_file
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.model import PersonModel, shipped_person_model
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol, belief
from periolens.profiles.simulate import simulate

_SHIPPED = Path(__file__).with_suffix(".json")
_N_SIMULATED = 2_000


@dataclass(frozen=True, eq=False)
class Agreement:
    """`counts[i, j]` mouths have class i by the full exam and class j by the protocol.

    `simulated_because` is empty for real mouths.
    """

    counts: np.ndarray
    simulated_because: str = ""

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def overall(self) -> float:
        return float(np.trace(self.counts) / self.n)

    @property
    def found(self) -> np.ndarray:
        """The share of each class's mouths that the protocol finds; NaN if there are none."""
        return self._share_of(self.counts.sum(axis=1))

    @property
    def confirmed(self) -> np.ndarray:
        """The share of the protocol's calls of each class that the full exam confirms, or NaN."""
        return self._share_of(self.counts.sum(axis=0))

    def outcomes(self, call: int) -> np.ndarray | None:
        """The full exam's class shares where the protocol made this call; None if it never did."""
        mouths = self.counts[:, call]
        return mouths / mouths.sum() if mouths.any() else None

    def _share_of(self, totals: np.ndarray) -> np.ndarray:
        return np.asarray(np.diag(self.counts) / np.where(totals > 0, totals, np.nan))


def measure(items: np.ndarray, model: PersonModel, protocol: Protocol) -> Agreement:
    """Set a protocol against all that is recorded in some mouths, of shape (n, 7, 32)."""
    full = model.posterior(items)
    scored = ~np.isnan(full[:, 0])
    partial = belief(protocol.apply(items[scored]), model)
    counts = np.zeros((len(model.letters),) * 2, int)
    np.add.at(counts, (full[scored].argmax(axis=1), partial.argmax(axis=1)), 1)
    return Agreement(counts)


def agreement(protocol: Protocol, model: PersonModel) -> Agreement:
    """On NHANES, against its three indices on every tooth; failing that, on simulated mouths."""
    shipped = _shipped()
    if not protocol.indices <= set(MEASURED):
        reason = "NHANES recorded only teeth, attachment loss and depth"
    elif model.version != shipped["model"]:
        reason = "the NHANES figures were measured with other class parameters"
    elif _key(protocol) not in shipped["counts"]:
        reason = "the NHANES figures cover the standard sets of teeth only"
    else:
        return Agreement(np.array(shipped["counts"][_key(protocol)]))
    return Agreement(measure(_simulated_items(), model, protocol).counts, reason)


def measure_nhanes(exams: Exams) -> dict[str, Any]:
    """Every protocol made of NHANES's indices and a standard set of teeth."""
    items = Protocol(frozenset(MEASURED)).apply(ppc_items(exams))
    model = shipped_person_model()
    ticks = product(*[((), (index,)) for index in MEASURED])
    choices = product((frozenset(sum(t, ())) for t in ticks), TOOTH_SETS.values(), (True, False))
    protocols = {_key(protocol): protocol for protocol in (Protocol(*c) for c in choices)}
    counts = {key: measure(items, model, one).counts.tolist() for key, one in protocols.items()}
    return {"model": model.version, "counts": counts}


def _key(protocol: Protocol) -> str:
    """Such as "present: Full mouth; pd: CPI teeth"."""
    names = {teeth: name for name, teeth in TOOTH_SETS.items()}
    return "; ".join(
        f"{index}: {names.get(frozenset(np.flatnonzero(row).tolist()))}"
        for index, row in zip(INDICES, protocol.mask, strict=True)
        if row.any()
    )


@cache
def _shipped() -> dict[str, Any]:
    return dict(json.loads(_SHIPPED.read_text("utf-8")))


@cache
def _simulated_items() -> np.ndarray:
    return ppc_items(simulate(_N_SIMULATED))


if __name__ == "__main__":
    measured = json.dumps(measure_nhanes(read_exams(*sys.argv[1:])))
    write_file(_SHIPPED, measured.replace(']], "', ']],\n"'))
