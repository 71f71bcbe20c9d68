"""Change between two visits of the same patients, with probing error set apart."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import gone_teeth, natural_teeth, on_teeth
from periolens.clinical.therapy import open_pockets
from periolens.exam import Exams, Status

# Repeated readings agree within 1 mm at about 95% of sites (Isidor et al. 1984).
POSSIBLE_MM = 2
DEFINITE_MM = 3
SHARE_MOVED_BY_ERROR = 0.05


@dataclass(frozen=True, eq=False)
class Change:
    """Arrays of shape (n, 32, 6), but for `teeth_lost`, of shape (n, 32).

    Attributes
    ----------
    depth_mm, loss_mm : ndarray
        Later minus earlier, so that deeper is positive. NaN unless both visits measured the site;
        an assumed recession is no measurement.
    closed, remaining, extracted, not_reprobed : boolean ndarray
        What became of each earlier open pocket. Taking the tooth out does not close it.
    new : boolean ndarray
        Pockets that are open now, at sites that were known to be closed before.
    """

    depth_mm: np.ndarray
    loss_mm: np.ndarray
    closed: np.ndarray
    remaining: np.ndarray
    extracted: np.ndarray
    not_reprobed: np.ndarray
    new: np.ndarray
    teeth_lost: np.ndarray


def change(earlier: Exams, later: Exams) -> Change:
    """Compare each exam of `earlier` with the one in the same row of `later`."""
    # An implant's depths say nothing of the tooth that it replaced.
    in_both = (earlier.status == Status.IMPLANT) == (later.status == Status.IMPLANT)
    teeth_lost = natural_teeth(earlier) & gone_teeth(later)
    depth_mm = on_teeth(difference_mm(earlier.pd_mm, later.pd_mm), in_both)
    loss_mm = on_teeth(difference_mm(earlier.cal_mm, later.cal_mm), in_both)
    assumed = (earlier.rec_assumed == 1) | (later.rec_assumed == 1)
    was_open, is_open = open_pockets(earlier), open_pockets(later)
    is_closed = _known_closed(later)
    extracted = was_open & teeth_lost[..., None]
    return Change(
        depth_mm=depth_mm,
        loss_mm=np.where(assumed, np.nan, loss_mm),
        closed=was_open & is_closed,
        remaining=was_open & is_open,
        extracted=extracted,
        not_reprobed=was_open & ~(is_closed | is_open | extracted),
        new=is_open & _known_closed(earlier),
        teeth_lost=teeth_lost,
    )


def _known_closed(exams: Exams) -> np.ndarray:
    """A 4 mm site is closed only once it is known not to bleed."""
    is_shallow = (exams.pd_mm < 4) | ((exams.pd_mm < 5) & (exams.bop == 0))
    return np.asarray(is_shallow & natural_teeth(exams)[..., None])


def difference_mm(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Later minus earlier, rounded so that 5.1 less 3.1 reaches a 2 mm threshold."""
    return np.asarray(np.round(later - earlier, 3))


def beyond_error(change_mm: np.ndarray) -> np.ndarray:
    """0 for noise, ±1 for a possible change and ±2 for a change; NaN stays NaN."""
    size = np.abs(change_mm)
    return np.asarray(np.sign(change_mm) * np.digitize(size, [POSSIBLE_MM, DEFINITE_MM]))
