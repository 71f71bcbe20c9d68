"""A model's parameters as a table, out and in. A bad table gets an error that names the row."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.profiles import classes
from periolens.profiles.items import INDICES, TOOTH_ITEM_LEVELS

FORMAT_VERSION = 1
MAX_CLASSES = 50
_SHARE = "share"
# Wide enough for a table that was printed to two decimals.
_SUM_TOLERANCE = 0.03


@dataclass(frozen=True)
class Layout:
    """`place` is the column that tells an index's probabilities apart, counted from `first`."""

    export_command: str
    place: str
    first: int
    places: dict[str, int]
    paper_names: dict[str, str]

    @property
    def indices(self) -> list[str]:
        return list(self.places)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.places), max(self.places.values())

    @property
    def used(self) -> np.ndarray:
        return np.asarray(np.arange(self.shape[1]) < np.array([*self.places.values()])[:, None])


PERSON = Layout("periolens model export", "tooth", 1, dict.fromkeys(INDICES, 32), classes.PPC_NAMES)
TOOTH = Layout(
    "periolens model export --teeth",
    "level",
    0,
    {item: len(levels) for item, levels in TOOTH_ITEM_LEVELS.items()},
    classes.TPC_NAMES,
)


def tabulate(model: Any, layout: Layout) -> pd.DataFrame:
    """The share rows, which also hold the names and the format version, then the probabilities."""
    cells = np.nonzero(np.broadcast_to(layout.used, model.probabilities.shape))
    n_classes = len(model.letters)
    frame = pd.DataFrame(
        {
            "class": [*model.letters, *np.array(model.letters)[cells[0]].tolist()],
            "index": [_SHARE] * n_classes + np.array(layout.indices)[cells[1]].tolist(),
            layout.place: pd.array([None] * n_classes + list(cells[2] + layout.first), "Int64"),
            "probability": [*model.shares, *model.probabilities[cells]],
            "source": [*model.share_sources, *model.sources[cells]],
        }
    )
    return frame.assign(
        class_name=pd.Series(model.class_names),
        model=pd.Series([model.name] * n_classes),
        format_version=pd.Series([FORMAT_VERSION] * n_classes, dtype="Int64"),
    )


def parse(frame: pd.DataFrame, layout: Layout, file_name: str) -> dict[str, Any]:
    """The fields of a model. Classes are put in the order of their share rows."""
    table = _Table(frame, layout, file_name)
    table.check_version()
    letters, shares = table.shares()
    probabilities, sources = table.probabilities(letters)
    names = table.share_text("class_name")
    if not any(names) and set(letters) == set(layout.paper_names):
        names = tuple(layout.paper_names[letter] for letter in letters)
    order = np.argsort(letters) if set(letters) == set(classes.LETTERS) else np.arange(len(letters))
    share_sources = table.share_text("source")
    return {
        "name": table.share_text("model")[0] or file_name,
        "letters": tuple(letters[k] for k in order),
        "class_names": tuple(names[k] or f"Class {letters[k]}" for k in order),
        "shares": shares[order],
        "probabilities": probabilities[order],
        "sources": sources[order],
        "share_sources": tuple(share_sources[k] for k in order),
    }


class _Table:
    def __init__(self, frame: pd.DataFrame, layout: Layout, file_name: str) -> None:
        self.layout, self.file_name = layout, file_name
        self.columns = {str(name).strip().lower(): column for name, column in frame.items()}
        self.n_rows = len(frame)
        for name in ("class", "index", layout.place, "probability"):
            if name not in self.columns:
                self.refuse(f"there is no column {name!r}. See `{layout.export_command}`.")
        self.letter = self.text("class")
        self.index = np.array([text.lower() for text in self.text("index")], dtype=object)
        self.is_share = self.index == _SHARE
        self.probability = self.number("probability")
        self.check(self.letter != "", "class", "Name the class on every row.")
        known = [_SHARE, *layout.indices]
        self.check(np.isin(self.index, known), "index", f"Use one of {', '.join(known)}.")
        in_range = (self.probability >= 0) & (self.probability <= 1)
        self.check(in_range, "probability", "Use a number from 0 to 1.")

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.file_name}: {problem}")

    def check(self, is_good: np.ndarray, column: str, remedy: str) -> None:
        if not is_good.all():
            row = int(np.argmin(is_good))
            value = self.text(column)[row][:40]
            self.refuse(f"row {row + 2}, column {column}: {value!r} cannot be used. {remedy}")

    def text(self, column: str) -> np.ndarray:
        if column not in self.columns:
            return np.full(self.n_rows, "", dtype=object)
        values = self.columns[column].to_numpy(dtype=object, na_value="")
        return np.array([str(value).strip() for value in values], dtype=object)

    def number(self, column: str) -> np.ndarray:
        return np.asarray(pd.to_numeric(self.text(column), errors="coerce"), dtype=float)

    def share_text(self, column: str) -> tuple[str, ...]:
        return tuple(self.text(column)[self.is_share])

    def check_version(self) -> None:
        unstated = self.text("format_version") == ""
        remedy = f"This Periolens reads format {FORMAT_VERSION}; a later one needs an update."
        self.check(
            unstated | (self.number("format_version") == FORMAT_VERSION), "format_version", remedy
        )

    def shares(self) -> tuple[tuple[str, ...], np.ndarray]:
        letters, shares = self.share_text("class"), self.probability[self.is_share]
        self.check(np.isin(self.letter, letters), "class", "Give it a row with the index 'share'.")
        keys = pd.DataFrame({"class": [text.lower() for text in self.letter], "index": self.index})
        self.check(~(keys.duplicated().to_numpy() & self.is_share), "class", "It has two shares.")
        if not 2 <= len(letters) <= MAX_CLASSES:
            self.refuse(f"a model needs 2 to {MAX_CLASSES} classes, and this has {len(letters)}.")
        if abs(shares.sum() - 1) > _SUM_TOLERANCE:
            self.refuse(f"the class shares add up to {shares.sum():.3f}. Make them add up to 1.")
        return letters, shares

    def probabilities(self, letters: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        layout, rows = self.layout, ~self.is_share
        cells = tuple(axis[rows] for axis in self._cells(letters))
        probabilities = np.where(layout.used, np.nan, np.zeros((len(letters), *layout.shape)))
        sources = np.full(probabilities.shape, "", dtype=object)
        probabilities[cells], sources[cells] = self.probability[rows], self.text("source")[rows]
        for k, index, place in np.argwhere(np.isnan(probabilities))[:1]:
            where = f"index {layout.indices[index]}, {layout.place} {place + layout.first}"
            self.refuse(f"class {letters[k]}, {where} has no probability. Add its row.")
        if layout is TOOTH:
            for k, index in np.argwhere(abs(probabilities.sum(axis=-1) - 1) > _SUM_TOLERANCE)[:1]:
                where = f"class {letters[k]}, index {layout.indices[index]}"
                self.refuse(f"the levels of {where} do not add up to 1. Correct them.")
        return probabilities, sources

    def _cells(self, letters: tuple[str, ...]) -> tuple[np.ndarray, ...]:
        """Each row's class, index and place, as positions."""
        layout = self.layout
        index = pd.Index(layout.indices).get_indexer(self.index)
        place = self.number(layout.place) - layout.first
        exists = (place >= 0) & (place < layout.used.sum(axis=1)[index]) & (place == place.round())
        remedy = "Use Universal 1-32." if layout is PERSON else "Use 0 or 1, or 2 for mm bands."
        self.check(exists | self.is_share, layout.place, remedy)
        place = np.where(self.is_share, 0, place).astype(int)
        cells = (pd.Index(letters).get_indexer(self.letter), index, place)
        repeated = pd.DataFrame(np.column_stack(cells)).duplicated().to_numpy()
        self.check(~repeated, layout.place, "An earlier row has it for the same class and index.")
        return cells
