"""One column of a user's table as numbers or as categories, or an error that names the row."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.columns import cell_place, find_column, yes_no
from periolens.formats.values import MISSING_WORDS, YES_NO, is_blank, measurement, trimmed, word

MAX_LEVELS = 100
_MOST_NUMBERED_LEVELS = 6
_MOST_SLIPS = 4
_MOST_SPELLINGS = 10
_ZERO_PADDED = re.compile(r"0\d+")


def refuse_rows(values: pd.Series, is_bad: np.ndarray, problem: str) -> None:
    """Raise for the first bad row, if any. `problem` follows the value: "is negative. ..."."""
    if is_bad.any():
        first = int(np.argmax(is_bad))
        others = f" {is_bad.sum():,} rows have this fault." if is_bad.sum() > 1 else ""
        value = level_name(values.iloc[first])
        raise InputError(f"{cell_place(values, first)}: '{value}' {problem}{others}")


def level_name(value: object) -> str:
    """A value as text, the same whether its column was read as 2 or as 2.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else trimmed(str(value))


def blanks(values: pd.Series) -> np.ndarray:
    """The rows with nothing recorded. A dash is a blank among numbers, and else a category."""
    if values.dtype.kind in "biuf":
        return np.asarray(values.isna())
    codes, texts = _distinct(values)
    dash_is_blank = any(map(is_blank, filter(None, texts))) and not is_category(values)
    return np.asarray(np.array([is_blank(t) if dash_is_blank else not t for t in texts])[codes])


def numbers(values: pd.Series, words: Mapping[str, float] | None = None) -> np.ndarray:
    """Floats, with NaN for a blank. `words` gives the numbers that some words stand for."""
    if values.dtype.kind in "biuf":
        found = np.asarray(values.to_numpy(dtype=float, na_value=np.nan))
        is_bad = np.isinf(found)
    else:
        codes, texts = _distinct(values)
        found = np.array([(words or {}).get(word(t), _number(t)) for t in texts], float)[codes]
        is_bad = np.isnan(found) & ~np.array(list(map(is_blank, texts)))[codes]
    refuse_rows(values, is_bad, "is not a number. Correct it, or leave the cell blank.")
    return found


def is_category(values: pd.Series) -> bool:
    """Text is categories, unless it is numbers with a few slips. `01`, `02` are codes."""
    if values.dtype.kind in "biuf" or values.dtype == "category":
        return bool(values.dtype == "category")
    codes, texts = _distinct(values)
    is_number = np.array([_number(text) is not None for text in texts])
    is_word = ~is_number & ~np.array(list(map(is_blank, texts)))
    if is_word.sum() >= is_number.sum():
        return True
    return bool(is_number.sum() <= _MOST_NUMBERED_LEVELS) and bool(
        is_word[codes].sum() > _MOST_SLIPS or any(map(_ZERO_PADDED.fullmatch, texts))
    )


def levels(values: pd.Series, most: int = MAX_LEVELS) -> tuple[str, ...]:
    """The categories that occur: sorted, or in the order of a pandas Categorical.

    Spellings of one category, such as `Male` and `male` or `Y` and `yes`, go by the commonest.
    """
    codes, texts = _distinct(values, sort=True)
    sizes = np.bincount(codes[codes >= 0], minlength=len(texts))
    answers = _answers(texts)
    usual: dict[str | float, int] = {}
    for code in np.argsort(-sizes, stable=True):
        if texts[code]:
            usual.setdefault(_key(texts[code], answers), code)
    if len(usual) > most:
        raise InputError(
            f"Column {values.name} has {len(usual):,} categories, and the limit is {most}. "
            "Leave out identifiers and dates, or group the rare categories."
        )
    by_answer = answers and values.dtype != "category"
    order = [usual[key] for key in sorted(usual)] if by_answer else sorted(usual.values())
    return tuple(texts[code] for code in order)


def level_codes(values: pd.Series, known: Sequence[str]) -> np.ndarray:
    """Each row's place among the `known` levels, or -1 for a blank. Other values are refused."""
    codes, texts = _distinct(values)
    answers = _answers(known)
    place = {_key(name, answers): i for i, name in enumerate(known)}
    places = np.array([place.get(_key(text, answers), -1) for text in texts])[codes]
    refuse_rows(
        values,
        (places < 0) & ~np.array(list(map(is_blank, texts)))[codes],
        f"is a category that the model has not seen. Use {', '.join(known)}.",
    )
    return np.asarray(places)


def are_answers(texts: Sequence[str]) -> bool:
    """Whether every text is a yes or a no. Nothing but F is more likely female than false."""
    words = {word(text) for text in texts if text}
    return words <= YES_NO.keys() and words != {"f"}


def two_values(values: pd.Series) -> tuple[str, ...]:
    """A column's two categories; none if it has more or fewer."""
    found = levels(values) if values.nunique() <= _MOST_SPELLINGS else ()
    return found if len(found) == 2 else ()


def outcomes(values: pd.Series) -> pd.Series:
    """1.0 for the event, 0.0 for none and NaN for a blank."""
    try:
        return yes_no(values)
    except InputError as error:
        if not (pair := two_values(values)):
            raise
        # Which of lost and kept, or of 1 and 2, is the event must not be guessed.
        raise InputError(
            f"{error} Or say which of {' and '.join(pair)} is the event, with --event."
        ) from None


def with_event(table: pd.DataFrame, outcome: str, event: str | None) -> pd.DataFrame:
    """The table with an outcome of 1 where it was `event`, and 0 where it was its other value."""
    if event is None:
        return table
    values = table[find_column(table, outcome)]
    known = levels(values)
    if len(known) != 2 or word(event) not in map(word, known):
        raise InputError(
            f"{values.name} must have two values, one of them '{event}'. "
            f"It has: {', '.join(known)}."
        )
    codes, marked = level_codes(values, known), table.copy()
    is_event = codes == list(map(word, known)).index(word(event))
    marked[values.name] = np.where(codes < 0, np.nan, is_event)
    return marked


def _distinct(values: pd.Series, *, sort: bool = False) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the texts. "" is not recorded, and is also the last, at -1."""
    codes, found = pd.factorize(values, sort=sort)
    return codes, [
        *("" if t.casefold() in MISSING_WORDS else t for t in map(level_name, found)),
        "",
    ]


def _number(text: str) -> float | None:
    # 1,200 may be either of two numbers.
    return None if re.search(r",\d{3}", text) else measurement(text)


def _answers(texts: Sequence[str]) -> Mapping[str, float]:
    """What each word means, if the texts are yeses and noes and hold both."""
    has_both = {YES_NO.get(word(text)) for text in texts if text} == {0, 1}
    return YES_NO if has_both else {}


def _key(text: str, answers: Mapping[str, float]) -> str | float:
    return answers.get(word(text), word(text))
