"""Each tooth's status: stated, implied by its findings, or for the user to settle."""

from collections.abc import Callable

import numpy as np

from periolens.exam import FINDINGS, Status
from periolens.exam.teeth import IS_THIRD_MOLAR, tooth_name
from periolens.formats.grid import Grid
from periolens.formats.names import STATUS_FIELDS, Meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.placing import Mouths, Placed
from periolens.formats.problems import Problems
from periolens.formats.tooth_table import impossible_if_missing
from periolens.plurals import counted

BLANK = -1
_THIRD_MOLARS = np.flatnonzero(IS_THIRD_MOLAR)
_NAME_OF = {finding.column: name for name, finding in FINDINGS.items()}


def _findings(mouths: Mouths) -> dict[Meaning, Placed]:
    return {found: placed for found, placed in mouths.items() if found.field in _NAME_OF}


def stated_status(mouths: Mouths, n_exams: int) -> np.ndarray:
    """What the status columns say, or `BLANK`."""
    status = np.full((n_exams, 32), BLANK, dtype=np.int8)
    for field in STATUS_FIELDS:
        if placed := mouths.get(Meaning(field)):
            values = np.nan_to_num(placed.cells.values, nan=BLANK).astype(np.int8)
            status = np.where(status == BLANK, values[placed.cells.codes], status)
    return status


def complete_status(grid: Grid, mouths: Mouths, status: np.ndarray, problems: Problems) -> bool:
    """Fill in the status that findings imply, and report findings on a missing tooth.

    Returns whether any third molar has findings.
    """
    flat = status.ravel()
    if reason := mouths.get(Meaning("loss_reason")):
        blank = np.flatnonzero(flat == BLANK)
        flat[blank[reason.holds(~np.isnan(reason.cells.values), blank)]] = Status.MISSING
    blank, missing = np.flatnonzero(flat == BLANK), np.flatnonzero(flat == Status.MISSING.value)
    has_blanks, has_third_molars = len(blank) > 0, False
    for found, placed in _findings(mouths).items():
        is_recorded = ~np.isnan(placed.cells.values)
        has_finding = placed.holds(is_recorded, blank)
        flat[blank[has_finding]] = Status.PRESENT
        blank = blank[~has_finding]
        if has_blanks and not has_third_molars and found.field != "loss_reason":
            has_third_molars = bool(
                is_recorded.take(placed.cells.codes.take(_THIRD_MOLARS, axis=1)).any()
            )
        name = _NAME_OF[found.field]
        is_wrong = placed.holds(impossible_if_missing(name, placed.cells.values), missing)
        if is_wrong.any():
            remedy = (
                f"The tooth is marked missing, yet has a value for {FINDINGS[name].label}. Clear "
                "its findings, or correct its status."
            )
            placed.report(grid, np.divmod(missing[is_wrong], 32), remedy, problems)
            missing = missing[~is_wrong]
    return has_third_molars


def settle_blank_teeth(
    file: str,
    status: np.ndarray,
    kept: np.ndarray,
    options: Options,
    *,
    has_third_molars: bool,
    first_row: Callable[[int], int] | None = None,
) -> None:
    """A lost tooth and a partial exam look the same, so only the user can say which these are.

    `first_row` finds an exam in the file.
    """
    is_blank = status == BLANK
    is_doubtful = is_blank[kept] & ~IS_THIRD_MOLAR
    if is_doubtful.any() and options.blank_teeth is None:
        among = f" of {len(kept):,}" if len(kept) > 1 else ""
        # The emptiest exam may be no more than a row whose patient or date is mistyped.
        emptiest = is_doubtful.sum(axis=1).argmax()
        example = tooth_name(int(is_doubtful[emptiest].argmax()), "palmer")
        if first_row and among:
            example += f" in the exam that begins at row {first_row(kept[emptiest])}"
        raise QuestionError.about(
            "blank_teeth",
            file,
            f"In {counted(int(is_doubtful.any(axis=1).sum()), 'exam')}{among}, some "
            f"teeth ({example}, for one) have neither a status nor findings. A lost tooth and "
            "a partial exam look the same, and score very differently.",
            "Are such teeth missing, or not examined?",
        )
    status[is_blank] = Status.UNEXAMINED
    if options.blank_teeth == "missing":
        status[is_blank & (has_third_molars | ~IS_THIRD_MOLAR)] = Status.MISSING
