"""One case on a page: its chart, its facts, and what decides its questions."""

from collections.abc import Collection, Sequence

import streamlit as st

from periolens.teaching.cases import Case
from periolens.teaching.practice import Confusion
from periolens.teaching.questions import Feedback, Question, tooth_of
from periolens_dashboard import state
from periolens_dashboard.chart.widget import Badge, Look, class_badge
from periolens_dashboard.ui.messages import plain

_WORKUP_ROWS = ("bone_loss_pct", "mobility", "bop", "cal_mm", "rec_mm", "pd_mm")
_MOST_CONFUSIONS = 5


def case_look(case: Case, keyed: Sequence[Question] = (), lit: Collection[int] = ()) -> Look:
    """`keyed` are the questions whose answers may be shown."""
    badges = {tooth: Badge("?") for tooth in case.teeth}
    for question in keyed:
        if question.tooth is not None:
            badges[question.tooth] = class_badge(question.key[0], question.key_text())
        elif question.kind == "risk":
            badges |= {
                tooth_of(answer): Badge("✓", title="Earns credit") for answer in question.key
            }
    rows = _WORKUP_ROWS if case.task.name in ("stage", "risk") else None
    return Look(badges=badges, teeth=case.teeth or lit, rows=rows)


def show_facts(case: Case) -> None:
    if facts := case.facts(state.numbering()):
        st.markdown("  \n".join(map(plain, facts)))


def reason_lines(why: Feedback, *, is_marked: bool) -> list[str]:
    """Markdown. If the chart marks `why.teeth()`, the line that they belong to says so."""
    lines = [plain(point.text) for point in why.points]
    if is_marked and why.teeth():
        lines[why.focus] += " :orange-badge[deciding teeth marked]"
    return [f":small[{plain(why.lead)}:]", *lines]


def show_reasons(why: Feedback, *, is_marked: bool) -> None:
    st.markdown("  \n".join(reason_lines(why, is_marked=is_marked)))
    if why.remark:
        st.caption(plain(why.remark))


def show_confusions(found: Sequence[Confusion]) -> None:
    st.markdown(
        "\n".join(
            f"- **{each.key}** taken for **{each.given}**: "
            + {1: "once", 2: "twice"}.get(each.count, f"{each.count} times")
            for each in found[:_MOST_CONFUSIONS]
        )
    )
