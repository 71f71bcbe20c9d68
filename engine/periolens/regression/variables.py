"""One column of a user's table as numbers or as categories, or an error that names the row."""

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.columns import cell_place

MAX_LEVELS = 100


def refuse_rows(values: pd.Series, is_bad: np.ndarray, problem: str) -> None:
    """Raise for the first bad row, if any. `problem` follows the value: "is negative. ..."."""
    if is_bad.any():
        first = int(np.argmax(is_bad))
        others = f" {is_bad.sum():,} rows have this fault." if is_bad.sum() > 1 else ""
        value = level_name(values.iloc[first])
        raise InputError(f"{cell_place(values, first)}: '{value}' {problem}{others}")


def numbers(values: pd.Series) -> np.ndarray:
    """Floats, with NaN for a blank."""
    found = _as_floats(values)
    is_bad = ~np.isfinite(found) & values.notna().to_numpy()
    refuse_rows(values, is_bad, "is not a number. Correct it, or leave the cell blank.")
    return found


def is_category(values: pd.Series) -> bool:
    """Text is categories, unless most of it is numbers: then the rest are slips, not levels."""
    if pd.api.types.is_numeric_dtype(values):
        return False
    if isinstance(values.dtype, pd.CategoricalDtype):
        return True
    distinct = pd.Series(values.dropna().unique()).astype(str)
    is_number = pd.to_numeric(distinct, errors="coerce").notna()
    return not (is_number.all() or (is_number.sum() > 5 and is_number.mean() > 0.5))


def level_name(value: object) -> str:
    """A value as text, the same whether its column was read as 2 or as 2.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def levels(values: pd.Series) -> tuple[str, ...]:
    """The categories that occur: sorted, or in the order of a pandas Categorical."""
    codes, found = pd.factorize(values, sort=True)
    if len(found) > MAX_LEVELS:
        raise InputError(
            f"Column {values.name} has {len(found):,} different categories, and the limit is "
            f"{MAX_LEVELS}. Leave out identifiers and dates, or group the rare categories."
        )
    names = tuple(map(level_name, found))
    sizes = np.bincount(codes[codes >= 0])
    usual: dict[str, str] = {}
    for code in np.argsort(-sizes):
        twin = usual.setdefault(names[code].casefold().rstrip(". "), names[code])
        if twin != names[code] and sizes[code] < 5:
            problem = f"looks like a slip for '{twin}'. Spell them alike, or more distinctly."
            refuse_rows(values, codes == code, problem)
    return names


def level_codes(values: pd.Series, known: tuple[str, ...]) -> np.ndarray:
    """Each row's place among the `known` levels, or -1 for a blank. Other values are refused."""
    codes, found = pd.factorize(values)
    place = {name: i for i, name in enumerate(known)}
    places = np.array([*(place.get(level_name(value), -1) for value in found), -1])[codes]
    refuse_rows(
        values,
        (places < 0) & (codes >= 0),
        f"was not in the data that the model was fitted to. Use one of: {', '.join(known)}.",
    )
    return np.asarray(places)


def plain_step(values: np.ndarray) -> float:
    """The change to quote an effect for: 1, or a power of ten if 1 is far from the spread."""
    spread = float(np.nanstd(values))
    return 1.0 if spread == 0 or 0.3 <= spread <= 30 else float(10 ** np.floor(np.log10(spread)))


def _as_floats(values: pd.Series) -> np.ndarray:
    if not pd.api.types.is_numeric_dtype(values):
        values = pd.to_numeric(values.astype(str), errors="coerce")
    return np.asarray(values.to_numpy(dtype=float, na_value=np.nan))
