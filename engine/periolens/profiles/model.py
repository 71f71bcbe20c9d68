"""The parameters of the person and tooth classes: the shipped ones, or a user's own."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from periolens.latent.posterior import MISSING, log_joint, normalise
from periolens.profiles import classes, model_table
from periolens.profiles.items import INDICES, PERIODONTAL_ITEMS, TOOTH_ITEMS

RECONSTRUCTION = "Periolens reconstruction"
SOURCE_KINDS = ("calibrated", "borrowed", "assumed")
NEVER_RECORDED = "assumed: not recorded in this cohort, so it is the same in every class"
PERSON_FILE, TOOTH_FILE = "ppc.csv", "tpc.csv"


@dataclass(frozen=True, eq=False)
class _Model:
    name: str
    letters: tuple[str, ...]
    class_names: tuple[str, ...]
    shares: np.ndarray
    probabilities: np.ndarray
    sources: np.ndarray  # text, one for each probability
    share_sources: tuple[str, ...]

    kind: ClassVar[str]
    _LAYOUT: ClassVar[model_table.Layout]
    _MEANINGS: ClassVar[dict[str, str]]

    def __post_init__(self) -> None:
        # Broadcasting locks the arrays: the shipped models are shared by every caller.
        shape = (len(self.letters), *self._LAYOUT.shape)
        sources = np.array(self.sources, dtype=object)
        for field, values, full in (
            ("shares", np.array(self.shares, dtype=float), shape[:1]),
            ("probabilities", np.array(self.probabilities, dtype=float), shape),
            ("sources", sources, shape),
        ):
            object.__setattr__(self, field, np.broadcast_to(values, full))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, file_name: str = "model") -> Self:
        """A model from the table that `to_frame` writes, or a hand-made one."""
        return cls(**model_table.parse(frame, cls._LAYOUT, file_name))

    @classmethod
    def from_csv(cls, source: Any) -> Self:
        """A model from a path or a named binary file, in any format that `read_table` reads."""
        from periolens.formats.tables import read_table

        file_name = Path(getattr(source, "name", source)).name
        return cls.from_frame(read_table(source, text_columns=("class",)), file_name)

    def to_frame(self) -> pd.DataFrame:
        """A row for each class share, then a row for each probability."""
        return model_table.tabulate(self, self._LAYOUT)

    def to_csv(self) -> str:
        """The table as text, in which a name such as "=1" is no formula."""
        from periolens.formats.write import table_bytes

        return table_bytes(self.to_frame(), ".csv").decode()

    @property
    def titles(self) -> list[str]:
        """Each class as it is written everywhere: `PPC-E Posterior Disease`."""
        names = zip(self.letters, self.class_names, strict=True)
        return [f"{self.kind}-{letter} {name}" for letter, name in names]

    @property
    def estimates(self) -> np.ndarray:
        """The probabilities to show: NaN for an item that the model's cohort never recorded."""
        return np.where(self.sources == NEVER_RECORDED, np.nan, self.probabilities)

    @property
    def is_reconstruction(self) -> bool:
        return self.name == RECONSTRUCTION

    @property
    def has_paper_classes(self) -> bool:
        """Whether the classes are the paper's seven, so that what it says of them applies."""
        return dict(zip(self.letters, self.class_names, strict=True)) == self._LAYOUT.paper_names

    @property
    def meanings(self) -> tuple[str, ...]:
        """A plain sentence for each of the paper's classes; empty text for any others."""
        return tuple(self._MEANINGS[key] if self.has_paper_classes else "" for key in self.letters)

    @cached_property
    def version(self) -> str:
        """Eight characters that change whenever any parameter does."""
        numbers = np.concatenate([self.shares, self.probabilities.ravel()]).round(9)
        return hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()[:8]

    def usual_source(self, index: str) -> str:
        """The source of most of one index's probabilities; `source_kind` tells its kind."""
        sources = self.sources[:, self._LAYOUT.indices.index(index)]
        counts = Counter(source for source in sources.flat if source)
        return str(counts.most_common(1)[0][0]) if counts else ""


class PersonModel(_Model):
    """Periodontal profile classes. `probabilities` of a yes have shape (class, 7 indices, 32)."""

    kind = "PPC"
    _LAYOUT = model_table.PERSON
    _MEANINGS = classes.PPC_MEANINGS

    @cached_property
    def by_level(self) -> np.ndarray:
        """The probabilities of no and yes, of shape (class, 224, 2)."""
        yes = self.probabilities.reshape(len(self.letters), -1)
        return np.stack([1 - yes, yes], axis=-1)

    def posterior(self, items: np.ndarray) -> np.ndarray:
        """Class probabilities, (..., class), from `ppc_items` of shape (..., 7, 32).

        NaN for a mouth with no class: an empty chart, or one without a tooth.
        """
        codes = items.reshape(-1, len(INDICES) * 32)
        posterior = normalise(log_joint(codes, self.shares, self.by_level))
        toothless = np.flatnonzero(~(codes[:, :32] == 1).any(axis=1))
        # Presence may have been left out of the score, and then any finding shows a tooth.
        posterior[toothless[(codes[toothless, 32:] == MISSING).all(axis=1)]] = np.nan
        return posterior.reshape(*items.shape[:-2], len(self.letters))


class ToothModel(_Model):
    """Tooth profile classes. `probabilities` have shape (class, 14 items, 3 levels).

    The third level of a yes-or-no item has probability 0.
    """

    kind = "TPC"
    _LAYOUT = model_table.TOOTH
    _MEANINGS = classes.TPC_MEANINGS

    def posterior(self, items: np.ndarray) -> np.ndarray:
        """Class probabilities, (..., class), from `tpc_items` of shape (..., 14).

        NaN for a tooth with no class: an absent one, or one without a periodontal finding.
        """
        codes = items.reshape(-1, len(TOOTH_ITEMS))
        examined = (codes[:, PERIODONTAL_ITEMS] != MISSING).any(axis=1)
        posterior = np.full((len(codes), len(self.letters)), np.nan)
        posterior[examined] = normalise(log_joint(codes[examined], self.shares, self.probabilities))
        return posterior.reshape(*items.shape[:-1], len(self.letters))


def source_kind(source: str) -> str:
    """Which of `SOURCE_KINDS` a source begins with; empty text for a user's own wording."""
    kind = source.partition(":")[0]
    return kind if kind in SOURCE_KINDS else ""


def shipped_table(file_name: str) -> pd.DataFrame:
    """One of the parameter files that come with Periolens."""
    with files(__package__).joinpath("data", file_name).open("rb") as file:
        return pd.read_csv(file)


@cache
def shipped_person_model() -> PersonModel:
    return PersonModel.from_frame(shipped_table(PERSON_FILE))


@cache
def shipped_tooth_model() -> ToothModel:
    return ToothModel.from_frame(shipped_table(TOOTH_FILE))
