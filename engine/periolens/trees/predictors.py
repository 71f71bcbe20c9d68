"""What a tree may ask about, and how a user's column becomes numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.columns import cell_place, find_column, yes_no
from periolens.formats.values import YES_NO, is_blank, measurement, trimmed, word

Kind = Literal["numeric", "yes_no", "ordered", "unordered"]
MOST_LEVELS = 50


@dataclass(frozen=True)
class Predictor:
    """A column. A value outside `limits` is refused; for a yes or no, any above 0 is a yes."""

    name: str
    kind: Kind = "numeric"
    levels: tuple[str, ...] = ()
    label: str = ""
    unit: str = ""
    limits: tuple[float, float] | None = None

    @property
    def title(self) -> str:
        return self.label or self.name

    def read(self, rows: pd.DataFrame) -> np.ndarray:
        """This column as floats: NaN for a gap, and a category's position in `levels`."""
        column = rows[find_column(rows, self.name)]
        if self.levels:
            codes = {word(level): code for code, level in enumerate(self.levels)}
            problem = f"is a category that the tree has not seen. Use {', '.join(self.levels)}."
            return _translated(column, lambda text: codes.get(word(text)), problem)
        if self.kind == "yes_no" and self.limits is None:
            return np.asarray(yes_no(column))
        if column.dtype.kind in "biuf":
            values = np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
        else:
            values = _translated(column, self._number, "is not a number. Correct it, or clear it.")
        lowest, highest = self.limits or (-1e100, 1e100)
        problem = f"is outside the range {lowest:g} to {highest:g}. Correct it, or clear it."
        _refuse(column, (values < lowest) | (values > highest), problem)
        return values

    def _number(self, text: str) -> float | None:
        answers = YES_NO if self.kind == "yes_no" else {}
        return answers.get(word(text), measurement(text))


def predictor_of(
    column: pd.Series, *, order: Sequence[str] = (), unordered: bool = False
) -> Predictor:
    """The kind of predictor that a column holds. A pandas Categorical keeps its own kind."""
    name = str(column.name)
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if is_categorical and column.cat.ordered and not order:
        order = [str(level) for level in column.cat.categories]
    if order:
        if len({word(level) for level in order}) < len(order):
            raise InputError(f"The order of {name} names a level twice.")
        return Predictor(name, "ordered", tuple(order))
    if column.dtype.kind in "biuf" and not unordered:
        return Predictor(name, "yes_no" if column.dropna().isin([0, 1]).all() else "numeric")
    texts = sorted({trimmed(str(value)) for value in column.dropna().unique()}, reverse=True)
    levels = {word(text): text.removesuffix(".0") for text in texts if not is_blank(text)}
    if _are_answers(list(levels)):
        return Predictor(name, "yes_no")
    # Among mostly numbers, a word is a slip, which reading will point to.
    n_numbers = sum(measurement(level) is not None for level in levels)
    if not (unordered or is_categorical) and n_numbers > len(levels) / 2:
        return Predictor(name)
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"Column {name} has {len(levels):,} categories, and a tree takes {MOST_LEVELS}. "
            "Leave out identifiers and dates, or group the rare categories."
        )
    return Predictor(name, "unordered", tuple(levels[key] for key in sorted(levels)))


def _are_answers(words: list[str]) -> bool:
    # A column of nothing but F is more likely female than false.
    return set(words) <= YES_NO.keys() and words != ["f"]


def _translated(
    column: pd.Series, meaning: Callable[[str], float | None], problem: str
) -> np.ndarray:
    codes, found = pd.factorize(column)
    texts = [str(value) for value in found]
    values = np.array([*map(meaning, texts), None], dtype=float)
    is_filled = np.array([*(not is_blank(text) for text in texts), False])
    _refuse(column, (np.isnan(values) & is_filled)[codes], problem)
    return np.asarray(values[codes])


def _refuse(column: pd.Series, is_bad: np.ndarray, problem: str) -> None:
    if is_bad.any():
        first = int(is_bad.argmax())
        raise InputError(f"{cell_place(column, first)}: '{column.iloc[first]}' {problem}")
