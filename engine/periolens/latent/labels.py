"""From the labels that people type or tables hold to the codes that the posterior reads."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

from periolens.errors import InputError
from periolens.formats.values import MISSING_WORDS

_NO = ("0", "no", "n", "false", "negative", "absent", "none", "-")
_YES = ("1", "yes", "y", "true", "positive", "present", "+")


def as_label(value: Any) -> str:
    """One spelling for a value, so that 1, 1.0 and " 1" are one level whatever file held them."""
    text = str(value).strip()
    with suppress(ValueError):
        if "." in text and float(text).is_integer():
            return str(int(float(text)))
    return text


def as_labels(values: Iterable[Any]) -> list[str]:
    """A column's distinct values, with "" for one that says that nothing was recorded.

    A dash is a negative beside a plus, or beside one label that is not itself a negative.
    """
    labels = [as_label(value) for value in values]
    others = {label.casefold() for label in labels} - {"-", *MISSING_WORDS}
    is_negative = "+" in "".join(others) or (len(others) < 2 and others.isdisjoint(_NO))
    blanks = MISSING_WORDS if is_negative else MISSING_WORDS | {"-"}
    return ["" if label.casefold() in blanks else label for label in labels]


def distinct_levels(labels: Collection[str]) -> tuple[str, ...]:
    """Labels in order, without those that differ only in case or are other words for yes or no."""
    levels = sorted({label.casefold(): label for label in sorted(labels)}.values(), key=_order)
    answers = {label.casefold() in _YES: label for label in reversed(levels)}
    if len(answers) == 2 and all(label.casefold() in _NO + _YES for label in levels):
        return answers[False], answers[True]
    return tuple(levels)


def _order(label: str) -> tuple[int, float, str]:
    """Numbers by size, then words by the alphabet, with no before yes."""
    with suppress(ValueError):
        return 0, float(label), label
    return 1, (label.casefold() in _YES) - (label.casefold() in _NO), label


def is_yes_no(levels: Sequence[str]) -> bool:
    return len(levels) == 2 and levels[0].casefold() in _NO and levels[1].casefold() in _YES


def find_level(name: str, levels: Sequence[str], value: Any) -> int:
    """The position of a value among an item's levels. Any word for yes or no stands for another."""
    label = as_label(value)
    if label in levels:
        return levels.index(label)
    folded = [level.casefold() for level in levels]
    if folded.count(label.casefold()) == 1:
        return folded.index(label.casefold())
    if is_yes_no(levels) and label.casefold() in _NO + _YES:
        return int(label.casefold() in _YES)
    raise InputError(f"{name} has no level {label!r}. Its levels are: {', '.join(levels)}.")


def find_name(names: Sequence[str], wanted: Any) -> int:
    """The position of an indicator, whatever its case and spaces."""
    if str(wanted) in names:
        return names.index(str(wanted))
    folded = [_letters(name) for name in names]
    if folded.count(_letters(wanted)) == 1:
        return folded.index(_letters(wanted))
    raise InputError(f"There is no indicator {str(wanted)!r}. The known ones: {', '.join(names)}.")


def _letters(name: Any) -> str:
    return str(name).casefold().replace("_", "").replace(" ", "")
