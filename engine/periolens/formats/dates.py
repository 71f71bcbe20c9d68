"""Dates as people and programs write them. Whether 03/04 is in March is never guessed."""

import re
from contextlib import suppress
from datetime import date, timedelta

import numpy as np

from periolens.formats.cells import CellError, Coded, parse_column
from periolens.formats.grid import Grid
from periolens.formats.options import Options, QuestionError
from periolens.formats.problems import Problems
from periolens.formats.values import trimmed

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"(t|,? +(at )?|:)\d\d?:\d\d.*")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
_ISO = re.compile(r"\d{4}-")
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def readings(text: str) -> dict[str, date]:
    """The dates that a text could be, under `day-first` and under `month-first`."""
    text = _WEEKDAY.sub("", _TIME.sub("", trimmed(text).casefold()))
    found = {}
    for order, (year, month, day) in _orders(text).items():
        with suppress(ValueError, OverflowError):
            # Two-digit years follow POSIX: 69 is 1969, and 68 is 2068.
            century = 0 if len(year) > 2 else 2000 if int(year) < 69 else 1900
            if (parsed := date(century + int(year), int(month), int(day))).year >= 1900:
                found[order] = parsed
    return found


def _orders(text: str) -> dict[str, tuple[str, ...]]:
    if re.fullmatch(r"[2-6]\d{4}([.,]\d*)?", text):  # Excel's count of days, from 1954 on.
        text = str(_EXCEL_DAY_ZERO + timedelta(int(text[:5])))
    elif re.fullmatch(r"\d{8}(\.0)?", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:8]}"
    parts = re.findall(r"\d+|[^\W\d]+", text)
    if len(parts) != 3:
        return {}
    for place, part in enumerate(parts):
        if part.isdecimal():
            continue
        if named := [n for n, month in enumerate(_MONTHS, 1) if month.startswith(part[:9])]:
            first, last = parts[:place] + parts[place + 1 :]
            year, day = (first, last) if len(first) == 4 else (last, first)
            return _either((year, str(named[0]), day)) if len(part) >= 3 else {}
    if len(parts[0]) == 4:
        return _either(tuple(parts))
    first, second, year = parts
    return {"day-first": (year, second, first), "month-first": (year, first, second)}


def _either(parts: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    return {"day-first": parts, "month-first": parts}


def parse_dates(grid: Grid, name: str, options: Options, problems: Problems) -> Coded:
    """ISO dates. A date that fits only one order, such as 25/03/2024, settles the column's."""
    column = grid.columns[name]
    possible = {text: readings(text) for text in column.texts}
    order = date_order(grid, name, options, possible)
    swapped = _maybe_swapped(possible) if grid.is_sheet else set()

    def parse(text: str) -> str:
        if re.fullmatch(r"2\d{4}([.,]\d*)?", trimmed(text)):
            raise CellError(
                f"'{trimmed(text)}' is a count of days, which Excel, Stata and R begin in "
                "different years. Write it as 2024-03-25."
            )
        if text in swapped:
            raise CellError(
                f"Excel may have swapped the day and month of {text}: it made dates of those up to "
                "the 12th, and left the later ones as text. Check them, and write all one way."
            )
        if order in possible[text]:
            return possible[text][order].isoformat()
        if possible[text]:
            raise CellError(
                f"'{trimmed(text)}' is not {order.replace('-', ' ')}, as this column is read. "
                "Write every date the same way, best as 2024-03-25."
            )
        raise CellError(
            f"'{trimmed(text)[:40]}' is not a date. Write it as 2024-03-25; a label such as "
            "'baseline' belongs in a column called visit."
        )

    return parse_column(grid, name, parse, problems, object)


def _maybe_swapped(possible: dict[str, dict[str, date]]) -> set[str]:
    """An American Excel opens 03/04/2024 as 4 March, and keeps 25/04/2024 as text."""
    made = {text: it["day-first"] for text, it in possible.items() if it and _ISO.match(text)}
    left = [it for text, it in possible.items() if it and text not in made]
    if not left or any(len(it) > 1 for it in left) or any(it.day > 12 for it in made.values()):
        return set()
    return {text for text, it in made.items() if it.day != it.month}


def date_order(
    grid: Grid, name: str, options: Options, possible: dict[str, dict[str, date]]
) -> str:
    """`possible` has the `readings` of each of the column's texts."""
    if options.dates:
        return options.dates
    if only := [next(iter(found)) for found in possible.values() if len(found) == 1]:
        return max(sorted(set(only)), key=only.count)
    for code, (text, found) in enumerate(possible.items()):
        # No country writes the month first with full stops.
        if len(set(found.values())) > 1 and not re.match(r"\s*\d+\. ?\d+\.", text):
            row = grid.rows[np.argmax(grid.columns[name].codes == code)]
            day_first, month_first = (f"{day.day} {day:%B %Y}" for day in found.values())
            raise QuestionError.about(
                "dates",
                grid.name,
                f"The date {trimmed(text)} in row {row}, column {name}, is ambiguous: "
                f"{day_first} or {month_first}.",
                "Does the day or the month come first?",
            )
    return "day-first"
