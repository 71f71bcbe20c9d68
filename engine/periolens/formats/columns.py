"""Columns of a general table, by the names that users type."""

import re
from difflib import get_close_matches

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.values import YES_NO, is_blank, word


def squashed(name: object) -> str:
    """A name without its letter case, spaces and punctuation: `PD (MB)` is `pdmb`."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def find_column(frame: pd.DataFrame, name: str) -> str:
    """The column that the user means by `name`, ignoring case and spaces."""
    if name in frame.columns:
        return name
    matches = [column for column in frame.columns if squashed(column) == squashed(name)]
    if len(matches) == 1:
        return str(matches[0])
    if matches:
        raise InputError(f"'{name}' could be {' or '.join(matches)}. Type the name exactly.")
    names = [str(column) for column in frame.columns]
    close = get_close_matches(name, names, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    listed = ", ".join(names[:60]) + (f" and {len(names) - 60} more" if len(names) > 60 else "")
    raise InputError(f"{_file(frame)}There is no column '{name}'.{hint} The columns are: {listed}.")


def yes_no(series: pd.Series) -> pd.Series:
    """1.0 for yes, 0.0 for no and NaN for a blank, from `1`, `y`, `TRUE`, `No` and the like."""
    codes, values = pd.factorize(series)
    answers = [YES_NO.get(word(str(value)), np.nan) for value in values]
    for code, value in enumerate(values):
        if np.isnan(answers[code]) and not is_blank(str(value)):
            raise InputError(
                f"{cell_place(series, int(np.argmax(codes == code)))}: '{value}' is not yes or no. "
                "Use 1 and 0, or yes and no; leave it blank if it is not known."
            )
    return pd.Series(np.array([*answers, np.nan])[codes], index=series.index, name=series.name)


def cell_place(series: pd.Series, position: int) -> str:
    """`teeth.csv, row 7, column lost`, for a column of a table from `read_table`."""
    label = series.index[position]
    rows = series.attrs.get("rows")
    is_known = rows is not None and isinstance(label, int | np.integer) and label < len(rows)
    row = rows[label] if rows is not None and is_known else position + 2
    start = f"{series.attrs['file']}, row" if "file" in series.attrs else "Row"
    return f"{start} {row}, column {series.name}"


def _file(frame: pd.DataFrame) -> str:
    return f"{frame.attrs['file']}: " if "file" in frame.attrs else ""
