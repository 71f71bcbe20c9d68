"""Where treatment has got to: the status of a case, and the end points of therapy."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import counted_teeth, named, natural_teeth
from periolens.clinical.measures import bleeding_share, sites_at_least, sites_in_mouth
from periolens.exam import Exams

STATUSES = ("stable", "in remission", "unstable")


def open_pockets(exams: Exams) -> np.ndarray:
    """Sites of 5 mm or more, or of 4 mm that bleed, third molars included, of shape (n, 32, 6)."""
    is_open = (exams.pd_mm >= 5) | _bleeding_pockets(exams)
    return np.asarray(is_open & natural_teeth(exams)[..., None])


def disease_status(exams: Exams) -> np.ndarray:
    """The British Society of Periodontology's status of a case, as text; empty if unknown."""
    bleeding = np.where(np.isnan(sites_at_least(exams, 0)), np.nan, bleeding_share(exams))
    unstable = sites_in_mouth(open_pockets(exams), counted_teeth(exams)) > 0
    return named(STATUSES, np.select([unstable, bleeding < 0.1, bleeding >= 0.1], [2, 0, 1], -1))


@dataclass(frozen=True, eq=False)
class EndPoints:
    """1 where an end point is met, 0 where it is not, NaN where the chart cannot tell.

    Attributes
    ----------
    efp : ndarray
        No site of 6 mm or more, and no bleeding site of 4 mm or more (Sanz et al. 2020).
    feres : ndarray
        At most four sites of 5 mm or more (Feres et al. 2020).
    """

    efp: np.ndarray
    feres: np.ndarray


def end_points(exams: Exams) -> EndPoints:
    teeth = natural_teeth(exams)
    is_unprobed = sites_in_mouth(~np.isnan(exams.pd_mm), teeth) == 0
    fails = sites_in_mouth((exams.pd_mm >= 6) | _bleeding_pockets(exams), teeth) > 0
    unchecked = sites_in_mouth((exams.pd_mm >= 4) & np.isnan(exams.bop), teeth) > 0
    return EndPoints(
        efp=np.select([fails, unchecked | is_unprobed], [0, np.nan], 1),
        feres=np.where(is_unprobed, np.nan, sites_in_mouth(exams.pd_mm >= 5, teeth) <= 4),
    )


def _bleeding_pockets(exams: Exams) -> np.ndarray:
    return np.asarray((exams.pd_mm >= 4) & (exams.bop == 1))
