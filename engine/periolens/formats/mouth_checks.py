"""What a table's cells must agree on: a tooth's status and its findings, and the three readings."""

from dataclasses import dataclass

import numpy as np

from periolens.exam import FINDINGS, Status
from periolens.exam.teeth import IS_THIRD_MOLAR, SITES, tooth_name
from periolens.formats.grid import Grid
from periolens.formats.names import STATUS_FIELDS, Meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.placing import Mouths, Placed
from periolens.formats.problems import Problems, counted
from periolens.formats.tooth_table import impossible_if_missing

BLANK = -1
_NAME_OF = {finding.column: name for name, finding in FINDINGS.items()}
_TOLERANCE_MM = 0.01
_BLOCK = 4096


def _findings(mouths: Mouths) -> dict[Meaning, Placed]:
    return {found: placed for found, placed in mouths.items() if found.field in _NAME_OF}


def _holds(placed: Placed, of_value: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Whether a test of the distinct values is true at some flat cells."""
    return of_value.take(placed.cells.codes.ravel().take(cells))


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
        flat[blank[_holds(reason, ~np.isnan(reason.cells.values), blank)]] = Status.MISSING
    blank, missing = np.flatnonzero(flat == BLANK), np.flatnonzero(flat == Status.MISSING)
    has_blanks, has_third_molars = len(blank) > 0, False
    for found, placed in _findings(mouths).items():
        is_recorded = ~np.isnan(placed.cells.values)
        has_finding = _holds(placed, is_recorded, blank)
        flat[blank[has_finding]] = Status.PRESENT
        blank = blank[~has_finding]
        if has_blanks and not has_third_molars and found.field != "loss_reason":
            has_third_molars = bool(is_recorded[placed.cells.codes[:, IS_THIRD_MOLAR]].any())
        name = _NAME_OF[found.field]
        is_wrong = _holds(placed, impossible_if_missing(name, placed.cells.values), missing)
        if is_wrong.any():
            remedy = (
                f"The tooth is marked missing, yet has a value for {FINDINGS[name].label}. Clear "
                "its findings, or correct its status."
            )
            _report(grid, placed, np.divmod(missing[is_wrong], 32), remedy, problems)
            missing = missing[~is_wrong]
    return has_third_molars


def _report(
    grid: Grid, placed: Placed, cells: tuple[np.ndarray, ...], problem: str, problems: Problems
) -> None:
    problems.add(grid, placed.rows[cells], lambda place: placed.columns[cells[1][place]], problem)


def settle_blank_teeth(
    file: str, status: np.ndarray, kept: np.ndarray, options: Options, *, has_third_molars: bool
) -> None:
    """A lost tooth and a partial exam look the same, so only the user can say which these are."""
    is_blank = status == BLANK
    is_doubtful = is_blank[kept] & ~IS_THIRD_MOLAR
    if is_doubtful.any() and options.blank_teeth is None:
        example = tooth_name(int(is_doubtful.any(axis=0).argmax()), "palmer")
        raise QuestionError.about(
            "blank_teeth",
            file,
            f"In {counted(int(is_doubtful.any(axis=1).sum()), 'exam')} of {len(kept):,}, some "
            f"teeth ({example}, for one) have neither a status nor findings. A lost tooth and "
            "a partial exam look the same, and score very differently.",
            "Are such teeth missing, or not examined?",
        )
    status[is_blank] = Status.UNEXAMINED
    if options.blank_teeth == "missing":
        status[is_blank & (has_third_molars | ~IS_THIRD_MOLAR)] = Status.MISSING


@dataclass
class Disagreement:
    """Sites where attachment loss is not depth plus recession."""

    count: int = 0
    example: str = ""
    sign_explains_all: bool = True

    def question(self, file: str) -> QuestionError:
        cause = " They would agree if recession had the other sign." * self.sign_explains_all
        return QuestionError.about(
            "trust",
            file,
            f"At {counted(self.count, 'site')}, attachment loss is not depth plus recession, as in "
            f"{self.example}.{cause}",
            "Correct the file, or choose: which two are to be kept?",
        )


def check_probing(grid: Grid, mouths: Mouths, options: Options, problems: Problems) -> Disagreement:
    """Report a reading that the other two put out of range, and count those that disagree."""
    found = Disagreement()
    for site in SITES:
        depth, recession, loss = (mouths.get(Meaning(it, site)) for it in ("pd", "rec", "cal"))
        for start in range(0, len(loss.rows), _BLOCK) if loss and (depth or recession) else ():
            assert loss is not None
            block = slice(start, start + _BLOCK)
            cal = loss.cells[block]
            pd_mm, rec = (it.cells[block] if it else cal * np.nan for it in (depth, recession))
            gap = np.abs(np.maximum(pd_mm + rec, 0) - np.maximum(cal, 0))
            if (doubtful := ~(gap <= _TOLERANCE_MM) & ~np.isnan(cal)).any():
                exam, tooth = np.nonzero(doubtful)
                readings = np.stack([pd_mm[doubtful], rec[doubtful], cal[doubtful]])
                _judge(grid, loss, (exam + start, tooth), readings, options, problems, found)
    return found


def _judge(
    grid: Grid,
    loss: Placed,
    cells: tuple[np.ndarray, np.ndarray],
    readings: np.ndarray,
    options: Options,
    problems: Problems,
    found: Disagreement,
) -> None:
    """`readings` are depth, recession and attachment loss at sites that do not plainly add up."""
    depth, recession, cal = readings
    disagrees = ~np.isnan(depth + recession)
    for field, given, derived in (("pd", depth, cal - recession), ("rec", recession, cal - depth)):
        finding = FINDINGS[_NAME_OF[field]]
        is_derived = np.isnan(given) | (field not in (options.trust or field))
        wrong = is_derived & ((derived < finding.lowest) | (derived > finding.highest))
        remedy = f"With the other reading here, it gives an impossible {finding.label}. Check both."
        _report(grid, loss, (cells[0][wrong], cells[1][wrong]), remedy, problems)
    if not disagrees.any():
        return
    exam, tooth = cells[0][disagrees], cells[1][disagrees]
    if options.skip_bad and not options.trust:
        remedy = "Attachment loss is not depth plus recession. Correct it, or use --trust."
        _report(grid, loss, (exam, tooth), remedy, problems)
        return
    depth, recession, cal = readings[:, disagrees]
    found.count += len(exam)
    found.sign_explains_all &= np.allclose(np.maximum(depth - recession, 0), np.maximum(cal, 0))
    found.example = found.example or (
        f"row {grid.rows[loss.rows[exam[0], tooth[0]]]}, column {loss.columns[tooth[0]]}: "
        f"{depth[0]:g} + {recession[0]:g} is not {cal[0]:g}"
    )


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
