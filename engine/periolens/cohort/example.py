"""A simulated cohort to try the page on."""

import datetime as dt

import numpy as np

from periolens.exam import Exams
from periolens.profiles.simulate import simulate
from periolens.profiles.stability import reprobed

N_PEOPLE, N_SEEN_TWICE = 2_000, 400
ABOUT = (
    f"Simulated people, in the paper's class shares. {N_SEEN_TWICE} have an earlier exam that "
    "differs by probing error alone."
)


def example_cohort(today: dt.date) -> Exams:
    """Last seen within the 15 months before `today`, and some a year before that too."""
    random = np.random.default_rng(0)
    latest = simulate(N_PEOPLE, workup=True)
    dates = np.datetime64(today) - random.integers(1, 450, N_PEOPLE)
    latest = latest.with_findings(info=latest.info.assign(date=dates.astype(str)))
    earlier = latest[:N_SEEN_TWICE]
    info = earlier.info.assign(date=(dates[:N_SEEN_TWICE] - 365).astype(str))
    probing = {
        name: np.clip(reprobed(getattr(earlier, name))[:, 0], 0, 20) for name in ("pd_mm", "cal_mm")
    }
    earlier = earlier.with_findings(**probing, rec_mm=np.nan, info=info.assign(age=info["age"] - 1))
    return Exams.concat([earlier, latest])
