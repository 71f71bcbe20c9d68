"""Depth, recession and attachment loss must add up."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from periolens.exam import FINDINGS
from periolens.exam.teeth import SITES
from periolens.formats.grid import Grid
from periolens.formats.names import Meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.placing import Mouths, Placed
from periolens.formats.problems import Problems
from periolens.formats.threads import map_blocks
from periolens.plurals import counted

_TOLERANCE_MM = 0.01
_BLOCK = 4096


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
        if loss is None or not (depth or recession):
            continue
        doubts = partial(_doubtful, depth, recession, loss)
        for cells, readings in map_blocks(doubts, range(0, len(loss.rows), _BLOCK)):
            if readings.size:
                _judge(grid, loss, cells, readings, options, problems, found)
    return found


def _doubtful(
    depth: Placed | None, recession: Placed | None, loss: Placed, start: int
) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray]:
    """The exam, tooth and three readings of the sites in one block that need a closer look."""
    block = slice(start, start + _BLOCK)
    cal = loss.cells[block].ravel()
    pd_mm, rec = (it.cells[block].ravel() if it else cal * np.nan for it in (depth, recession))
    is_doubtful = np.abs(pd_mm + rec - cal) > _TOLERANCE_MM
    is_doubtful |= _is_impossible("pd", cal - rec) | _is_impossible("rec", cal - pd_mm)
    cells = np.flatnonzero(is_doubtful)
    pd_mm, rec, cal = readings = np.stack([pd_mm[cells], rec[cells], cal[cells]])
    adds_up = np.abs(np.maximum(pd_mm + rec, 0) - np.maximum(cal, 0)) <= _TOLERANCE_MM
    return np.divmod(cells[~adds_up] + 32 * start, 32), readings[:, ~adds_up]


def _is_impossible(field: str, values: np.ndarray) -> np.ndarray:
    finding = FINDINGS[f"{field}_mm"]
    return np.asarray((values < finding.lowest) | (values > finding.highest))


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
        finding = FINDINGS[f"{field}_mm"]
        is_derived = np.isnan(given) | (field not in (options.trust or field))
        wrong = is_derived & _is_impossible(field, derived)
        remedy = f"With the other reading here, it gives an impossible {finding.label}. Check both."
        loss.report(grid, (cells[0][wrong], cells[1][wrong]), remedy, problems)
    if not disagrees.any():
        return
    exam, tooth = cells[0][disagrees], cells[1][disagrees]
    if options.skip_bad and not options.trust:
        remedy = "Attachment loss is not depth plus recession. Correct it, or use --trust."
        loss.report(grid, (exam, tooth), remedy, problems)
        return
    depth, recession, cal = readings[:, disagrees]
    found.count += len(exam)
    found.sign_explains_all &= np.allclose(np.maximum(depth - recession, 0), np.maximum(cal, 0))
    found.example = found.example or (
        f"row {grid.rows[loss.rows[exam[0], tooth[0]]]}, column {loss.columns[tooth[0]]}: "
        f"{depth[0]:g} + {recession[0]:g} is not {cal[0]:g}"
    )
