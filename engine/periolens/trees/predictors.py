"""What a tree may ask about, and how a user's column becomes numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats import variables
from periolens.formats.columns import find_column, yes_no
from periolens.formats.values import YES_NO, word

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
            codes = variables.level_codes(column, self.levels)
            return np.where(codes < 0, np.nan, codes)
        if self.kind == "yes_no" and self.limits is None:
            return np.asarray(yes_no(column))
        values = variables.numbers(column, YES_NO if self.kind == "yes_no" else None)
        lowest, highest = self.limits or (-1e100, 1e100)
        problem = f"is outside the range {lowest:g} to {highest:g}. Correct it, or clear it."
        variables.refuse_rows(column, (values < lowest) | (values > highest), problem)
        return values


def predictor_of(
    column: pd.Series, *, order: Sequence[str] = (), unordered: bool = False
) -> Predictor:
    """The kind of predictor that a column holds. A pandas Categorical keeps its own kind."""
    name = str(column.name)
    if column.dtype == "category" and column.cat.ordered and not order:
        order = [str(level) for level in column.cat.categories]
    if order:
        if len({word(level) for level in order}) < len(order):
            raise InputError(f"The order of {name} names a level twice.")
        return Predictor(name, "ordered", tuple(order))
    if column.dtype.kind in "biuf" and not unordered:
        return Predictor(name, "yes_no" if column.dropna().isin([0, 1]).all() else "numeric")
    if variables.are_answers([*map(str, column[~variables.blanks(column)].unique())]):
        return Predictor(name, "yes_no")
    if unordered or variables.is_category(column):
        return Predictor(name, "unordered", variables.levels(column, MOST_LEVELS))
    return Predictor(name)
