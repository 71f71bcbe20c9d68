"""Tables that keep to the rules, and yet may not mean what the rules make of them."""

import numpy as np

from periolens.errors import InputError
from periolens.exam import Status
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.formats.placing import Mouths
from periolens.formats.problems import Problems
from periolens.plurals import counted

_LOWEST_LIKELY_LOSS_MM = -3


def refuse_negative_loss(file: str, mouths: Mouths) -> None:
    """Some charts give the attachment level below zero. Counted as 0, it would read as health."""
    losses = [placed.cells.values for found, placed in mouths.items() if found.field == "cal"]
    values = np.concatenate([[0], *losses])
    is_checked = any(found.field == "rec" for found in mouths)
    if not is_checked and np.nanmax(values) == 0 and np.nanmin(values) < _LOWEST_LIKELY_LOSS_MM:
        raise InputError(
            f"{file}: attachment loss is never above 0, and goes down to {np.nanmin(values):g}, "
            "so the cal columns seem to have the other sign. Give loss as a positive number."
        )


def notice_unscored(file: str, mouths: Mouths, status: np.ndarray, problems: Problems) -> None:
    """Readings where the status says that there is no tooth to probe."""
    unscored = (Status.UNEXAMINED, Status.UNERUPTED, Status.DENTURE)
    cells = np.flatnonzero(np.logical_or.reduce([status == kind.value for kind in unscored]))
    if count := len(cells) - _count_unprobed(mouths, cells):
        problems.notices.append(
            f"{file}: the readings of {counted(count, 'tooth')} marked unexamined, "
            "unerupted or denture did not count. Correct the status if it is wrong."
        )


def notice_unprobed(file: str, mouths: Mouths, is_implied: np.ndarray, problems: Problems) -> None:
    """A sheet that comes filled in with zeros would bring lost teeth back."""
    cells = np.flatnonzero(is_implied & ~IS_THIRD_MOLAR)
    has_depths = any(found.field == "pd" for found in mouths)
    if 0 < (count := _count_unprobed(mouths, cells, 0 if has_depths else -np.inf)) < len(cells):
        problems.notices.append(
            f"{file}: {counted(count, 'tooth')} with no status and no probing counted as present, "
            'for having another finding, if only a "no" or a 0. Give lost teeth a status.'
        )


def _count_unprobed(mouths: Mouths, cells: np.ndarray, over_mm: float = -np.inf) -> int:
    for found, placed in mouths.items():
        if found.field in ("pd", "cal"):
            cells = cells[~placed.holds(placed.cells.values > over_mm, cells)]
    return len(cells)


def notice_ticks(file: str, mouths: Mouths, status: np.ndarray, problems: Problems) -> None:
    """A sheet that ticks "yes" and leaves the rest blank would read as "yes" wherever recorded."""
    for field in ("bop", "crown", "plaque"):
        parts = [placed.cells for found, placed in mouths.items() if found.field == field]
        values = np.concatenate([[np.nan], *(cells.values for cells in parts)])
        is_all_yes = (values == 1).any() and not ((values == 0) | (values > 1)).any()
        if is_all_yes and any(np.isnan(cells[status == Status.PRESENT]).any() for cells in parts):
            problems.notices.append(
                f'{file}: {field} is only ever "yes" or blank, and a blank was read as not '
                "recorded. If it means no, fill in 0."
            )
