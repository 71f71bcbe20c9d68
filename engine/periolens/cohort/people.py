"""The group as a list of people: who is in which class, and who is overdue."""

import datetime as dt

import numpy as np
import pandas as pd

from periolens.clinical.risk import RECALL_MONTHS, risk_assessment, with_earlier_films
from periolens.cohort.group import Group
from periolens.cohort.study import Study
from periolens.exam import Exams

OVERDUE, MAY_BE_DUE, NOT_DUE, SEEN_SINCE = "overdue", "may be due", "not due", "seen since"


def scores_table(group: Group) -> pd.DataFrame:
    """What `periolens score` gives, and the covariates, for every exam that meets the filters."""
    scores, info = group.study.scores.to_frame(), group.study.exams.info
    info = info.drop(columns=["patient", "date", "visit"], errors="ignore")
    return scores.join(info.rename(columns={name: f"{name}_in_file" for name in scores}))[group.met]


def recall_table(group: Group, today: dt.date, months: int | None = None) -> pd.DataFrame:
    """When each of the group's exams falls due again, indexed by its row in the study.

    The interval is `months`, or else that of the risk assessment. Where blanks leave the risk
    open, an exam is `MAY_BE_DUE` after the shortest interval and `OVERDUE` after the longest.
    """
    study, rows = group.study, group.rows
    shortest = longest = np.full(len(rows), months)
    if months is None:
        risks = [risk_assessment(block) for block in _with_films(study, rows).blocks()]
        levels = np.hstack([[risk.most, risk.least] for risk in risks])
        shortest, longest = np.array(RECALL_MONTHS)[levels]
    seen = pd.to_datetime(pd.Series(study.exams.text("date")[rows]), format="ISO8601")
    earliest, due = (_months_on(seen, interval) for interval in (shortest, longest))
    now = pd.Timestamp(today)
    status = np.select(
        [~_is_latest(study)[rows], due < now, earliest < now, due.notna()],
        [SEEN_SINCE, OVERDUE, MAY_BE_DUE, NOT_DUE],
        "",
    )
    spans = [f"{a}" if a == b else f"{a} to {b}" for a, b in zip(shortest, longest, strict=True)]
    columns = {"recall": status, "recall_months": spans, "due_by": due.dt.strftime("%Y-%m-%d")}
    return pd.DataFrame(columns).set_axis(rows)


def _with_films(study: Study, rows: np.ndarray) -> Exams:
    """Some exams, with their patients' earlier radiographs, whether or not those were chosen."""
    exams, order = study.exams[rows], study.in_time
    if not study.exams.recorded("bone_loss_pct"):
        return exams
    films = pd.DataFrame(study.exams.bone_loss_pct[order], order).groupby(study.patient[order])
    return with_earlier_films(exams, films.ffill().loc[rows].to_numpy())[0]


def _months_on(days: pd.Series, months: np.ndarray) -> pd.Series:
    return days.case_when([(months == n, days + pd.DateOffset(months=int(n))) for n in set(months)])


def _is_latest(study: Study) -> np.ndarray:
    is_last = np.diff(study.patient[study.in_time], append=-1) != 0
    return np.isin(np.arange(len(study)), study.in_time[is_last])
