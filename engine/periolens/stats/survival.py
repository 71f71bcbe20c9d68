"""The risk of an event by a horizon, when follow-up differs between rows.

`time` runs to the event or the last sighting. Where the two tie, the event comes first.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class _RiskSets:
    """At each distinct time; `place` is each row's position among those times."""

    times: np.ndarray
    place: np.ndarray
    at_risk: np.ndarray
    events: np.ndarray
    censored: np.ndarray

    @property
    def survival(self) -> np.ndarray:
        return np.cumprod(1 - self.events / self.at_risk)


def _risk_sets(time: np.ndarray, event: np.ndarray, horizon: float) -> _RiskSets:
    times, place, leaving = np.unique(
        np.minimum(time, horizon), return_inverse=True, return_counts=True
    )
    events = np.bincount(place, weights=event * (time <= horizon))
    return _RiskSets(times, place, np.cumsum(leaving[::-1])[::-1], events, leaving - events)


def kaplan_meier(time: np.ndarray, event: np.ndarray, horizon: float) -> tuple[float, np.ndarray]:
    """The risk by the horizon, and each row's influence on it, for `intervals.standard_error`.

    The risk is NaN if the last row was lost from sight before the horizon.
    """
    sets = _risk_sets(time, event, horizon)
    survival = sets.survival[-1]
    if survival > 0 and sets.times[-1] < horizon:
        return np.nan, np.zeros(len(time))
    per_event = 1 / np.maximum(sets.at_risk - sets.events, 1)
    expected = np.cumsum(per_event * sets.events / sets.at_risk)
    influence = event * (time <= horizon) * per_event[sets.place] - expected[sets.place]
    return float(1 - survival), survival * influence


def censoring_weights(time: np.ndarray, event: np.ndarray, horizon: float) -> np.ndarray:
    """One over the chance of being followed as long as it took to learn the row's outcome.

    A row whose outcome at the horizon is unknown gets 0. The weighted rate is Kaplan-Meier's.
    """
    sets = _risk_sets(time, event, horizon)
    stays = 1 - sets.censored / np.maximum(sets.at_risk - sets.events, 1)
    followed_until = np.cumprod(np.concatenate([[1], stays[:-1]]))
    return np.asarray(((event == 1) | (time >= horizon)) / followed_until[sets.place])


def exposure_weights(time: np.ndarray, event: np.ndarray, horizon: float) -> np.ndarray:
    """1 for a known outcome; else the odds of the event by the row's time over those by the end.

    A row seen briefly counts as that fraction of a row without the event. The weighted rate of
    any group is consistent if its odds are proportional to the whole sample's over time.
    """
    sets = _risk_sets(time, event, horizon)
    survival = sets.survival
    so_far, at_end = survival[sets.place], survival[-1]
    is_known = (event == 1) | (time >= horizon) | (at_end == 1)
    odds_ratio = (1 - so_far) * at_end / np.where(is_known, 1, so_far * (1 - at_end))
    return np.where(is_known, 1, odds_ratio)
