"""Finding the column that says which rows share a mouth, and so are not independent."""

import re

import pandas as pd

from periolens.formats.columns import squashed

_NAME = re.compile(
    r"(patient|subject|person|participant|child)(id|no|nr|num|number|code)?"
    r"|(pat|pt|subj|record|study|chart|case)(id|no|nr|num|number)|p?id|mrn|seqn"
)


def names_patients(column: pd.Series) -> bool:
    """Whether a column is named as patients' identifiers are, and is no yes or no."""
    return bool(_NAME.fullmatch(squashed(column.name)) and column.nunique() > 2)


def repeating_patients(data: pd.DataFrame) -> str | None:
    """The column of patients, if some have several rows. Of several, the one that repeats most."""
    sizes = {name: column.nunique() for name, column in data.items() if names_patients(column)}
    repeating = [name for name, size in sizes.items() if size < data[name].count()]
    return min(repeating, key=sizes.__getitem__, default=None)


def independence_notices(data: pd.DataFrame) -> list[str]:
    """For a model that has no way of allowing for them."""
    name = repeating_patients(data)
    text = (
        f"Some rows share a value of {name}, but this model takes every row as a different "
        "person. Its standard errors, intervals and p-values are therefore too small."
    )
    return [] if name is None else [text]
