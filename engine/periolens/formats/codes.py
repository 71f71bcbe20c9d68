"""Numbers such as 99 that stand for "not recorded", and would be fitted as measurements."""

import numpy as np
import pandas as pd

from periolens.formats.variables import refuse_rows

LOOKS_LIKE_CODE = (
    "looks like a code for not recorded: no other value is near it. Leave such cells blank."
)
_NINES = (9, 99, 999, 9999)


def refuse_codes(column: pd.Series, values: np.ndarray) -> None:
    """`values` are the column's numbers."""
    refuse_rows(column, are_codes(values), LOOKS_LIKE_CODE)


def are_codes(values: np.ndarray) -> np.ndarray:
    """99, 999 or 9999, with its 77, 88, 97 and 98, where the rest reach no more than a third of it.

    A 9 must recur beside grades such as 0 to 3. Where nothing else is negative, -9 and -99 count.
    """
    low, top = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if -low in _NINES and (values[values < 0] == low).all():
        return np.asarray(values == low)
    if top not in _NINES:
        return np.zeros(len(values), dtype=bool)
    marked = np.isin(values, [top, top - 1, top - 2, top * 8 / 9, top * 7 / 9])
    rest = np.unique(values[~marked & ~np.isnan(values)])
    is_apart = len(rest) > 1 and rest[-1] <= top / 3
    is_grade = marked.sum() > 1 and (np.diff(rest) == 1).all()
    return marked & bool(is_apart and (top > 9 or is_grade))
