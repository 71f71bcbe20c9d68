"""Depth, recession and attachment loss must add up."""

from dataclasses import dataclass

import numpy as np

from periolens.exam import FINDINGS
from periolens.exam.teeth import SITES
from periolens.formats.grid import Grid
from periolens.formats.names import Meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.placing import Mouths, Placed
from periolens.formats.problems import Problems, counted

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
        for start in range(0, len(loss.rows), _BLOCK):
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
        finding = FINDINGS[f"{field}_mm"]
        is_derived = np.isnan(given) | (field not in (options.trust or field))
        wrong = is_derived & ((derived < finding.lowest) | (derived > finding.highest))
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
