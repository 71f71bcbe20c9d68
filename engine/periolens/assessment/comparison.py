"""Two visits of one patient compared: pockets closed, sites that remain, change beyond error."""

from typing import TypedDict

import numpy as np

from periolens.assessment.caveats import PARTIAL, Caveat
from periolens.assessment.headline import INDEX_WORDS
from periolens.assessment.numbers import measure_lines
from periolens.assessment.scores import score
from periolens.assessment.visit import visit_label
from periolens.assessment.wording import known, listed, site_named, teeth_named
from periolens.clinical.change import SHARE_MOVED_BY_ERROR, Change, beyond_error, change
from periolens.clinical.therapy import open_pockets
from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.plurals import counted
from periolens.profiles.items import INDICES, ppc_items
from periolens.profiles.model import PersonModel


class OpenSite(TypedDict):
    tooth: int
    site: int
    place: str
    before_mm: float | None
    now_mm: float
    bleeds: bool
    is_new: bool


class Comparison(TypedDict):
    """`open_sites` run from the deepest. `measures` maps a label to its text before and now."""

    since: str
    lead: str
    closed: int
    open_before: int
    open_sites: list[OpenSite]
    lines: list[str]
    classes: str
    measures: dict[str, list[str]]


def compare(
    earlier: Exams,
    later: Exams,
    *,
    numbering: Numbering = "universal",
    model: PersonModel | None = None,
) -> Comparison:
    found = change(earlier, later)
    open_before = int(open_pockets(earlier).sum())
    lines = (
        _moved("Depth", found.depth_mm, "deeper", "shallower"),
        _moved("Attachment", found.loss_mm, "lost", "gained"),
        found.teeth_lost.any() and f"Lost: {teeth_named(found.teeth_lost[0], numbering, 32)}.",
    )
    return Comparison(
        since=visit_label(earlier) or "the visit before",
        lead=_lead(found, later, open_before),
        closed=int(found.closed.sum()),
        open_before=open_before,
        open_sites=_open_sites(earlier, later, found, numbering),
        lines=[line for line in lines if line],
        classes=_classes(earlier, later, model),
        measures={
            before["label"]: [before["value"], now["value"]]
            for before, now in zip(measure_lines(earlier), measure_lines(later), strict=True)
        },
    )


def _lead(found: Change, later: Exams, n_open: int) -> str:
    """None closed is said only of pockets that were checked again."""
    is_probed = ~np.isnan(later.pd_mm)
    fates = {
        "still open": found.remaining,
        "gone with their teeth": found.extracted,
        "not checked again": found.not_reprobed & ~is_probed,
        "at 4 mm with bleeding not recorded": found.not_reprobed & is_probed,
        "new": found.new,
        "open now and not fully checked before": open_pockets(later)
        & ~(found.remaining | found.new),
    }
    others = [f"{sites.sum()} {fate}" for fate, sites in fates.items() if sites.any()]
    if (found.closed | found.remaining).any():
        return ", ".join([f"{found.closed.sum()} of {counted(n_open, 'pocket')} closed", *others])
    if n_open:
        before = f"{counted(n_open, 'open pocket')} before"
    elif np.isnan(found.depth_mm).all():
        before = "No site was probed at both visits"
    else:
        before = "No open pocket was recorded before"
    return f"{before}: {', '.join(others)}" if others else before


def _open_sites(
    earlier: Exams, later: Exams, found: Change, numbering: Numbering
) -> list[OpenSite]:
    sites = [
        OpenSite(
            tooth=tooth,
            site=site,
            place=site_named(tooth, site, numbering),
            before_mm=known(earlier.pd_mm[0, tooth, site]),
            now_mm=round(float(later.pd_mm[0, tooth, site]), 3),
            bleeds=bool(later.bop[0, tooth, site] == 1),
            is_new=bool(found.new[0, tooth, site]),
        )
        for tooth, site in np.argwhere(open_pockets(later)[0]).tolist()
    ]
    return sorted(sites, key=lambda site: -site["now_mm"])


def _moved(label: str, change_mm: np.ndarray, up: str, down: str) -> str:
    levels = beyond_error(change_mm[~np.isnan(change_mm)])
    if not levels.size:
        return ""
    n_up, maybe_up, maybe_down, n_down = ((levels == level).sum() for level in (2, 1, -1, -2))
    return (
        f"{label}, of {counted(levels.size, 'site')}: {n_down} {down} and {n_up} {up} by 3 mm or "
        f"more; {maybe_down} {down} and {maybe_up} {up} by 2 mm, where probing error alone moves "
        f"about {levels.size * SHARE_MOVED_BY_ERROR:.0f}."
    )


def _classes(earlier: Exams, later: Exams, model: PersonModel | None) -> str:
    """On the indices that both visits have, so that charting more is not taken for change."""
    both = Exams.concat([earlier, later])
    shared = dict(zip(INDICES, ppc_items(both).max(axis=2).min(axis=0) >= 0, strict=True))
    scores = score(both, model=model, without=[index for index in INDICES if not shared[index]])
    if (scores.ppc < 0).any():
        return "The classes cannot be compared: one of the visits has none."
    before, now = (scores.model.titles[c] for c in scores.ppc)
    basis = f"On {listed(word for index, word in INDEX_WORDS.items() if shared[index])}"
    basis += ", with part of the mouth not probed" * bool(scores.has(*PARTIAL).any())
    hiding = " There are signs of disease, despite the name." * bool(
        scores.has(Caveat.NOT_HEALTHY)[1]
    )
    if before == now:
        return f"{basis}: {now} at both visits.{hiding}"
    return f"{basis}: {before}, then {now}. The letters are not a scale.{hiding}"
