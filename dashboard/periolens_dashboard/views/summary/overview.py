"""The first tab: one calm summary."""

import streamlit as st

from periolens.assessment.comparison import Comparison
from periolens.assessment.note import open_site_words, visit_note
from periolens.assessment.numbers import Line, RiskSummary
from periolens.assessment.outlook import Outlook
from periolens.assessment.profile import Profile
from periolens.assessment.summary import Summary
from periolens.assessment.wording import sentence, teeth_listed
from periolens.clinical.visit_kinds import REEVALUATION
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.summary import additions
from periolens_dashboard.views.summary.cards import card, chips, lead, rows, tiles, words
from periolens_dashboard.views.summary.shown import Shown

_MOST_SITES = 24
_PUBLISHED = "From a published tree of 110 patients, not validated elsewhere. See Prognosis."


def show_overview(shown: Shown) -> None:
    summary, since = shown.summary, shown.summary["since_last"]
    if since and summary["kind"] == REEVALUATION:
        show_progress(since)
    tiles(summary["measures"], since["measures"] if since else {})
    left, right = st.columns(2)
    with left:
        _diagnosis(summary)
        if summary["diagnosis"]["question"] and not shown.signature:
            additions.ask_about_rehabilitation(shown)
        _implants(summary)
        if since and summary["kind"] != REEVALUATION:
            show_progress(since)
        if summary["outlook"]:
            _outlook(summary["outlook"])
    with right:
        _profile(summary["profile"])
        if summary["risk"]:
            _maintenance(summary["end_points"], summary["risk"])
    with st.expander("The note for the practice's own record"):
        st.code(visit_note(summary), language=None, wrap_lines=True)


def show_progress(since: Comparison, most: int = _MOST_SITES) -> None:
    sites = open_site_words(since, most)
    note = "A pocket is open at 5 mm or more, or at 4 mm with bleeding. Implants are listed apart."
    card(
        f"Since {since['since']}",
        lead(since["lead"]),
        chips(sites) if sites else "",
        words(note, "quiet"),
    )


def _diagnosis(summary: Summary) -> None:
    diagnosis = summary["diagnosis"]
    card(
        f"2017 classification: {diagnosis['source']}",
        lead(diagnosis["title"]),
        rows(
            [
                Line(label="Status", value=diagnosis["status"], detail=""),
                *diagnosis["parts"],
                Line(label="Also", value="", detail="; ".join(diagnosis["signs"][1:])),
                Line(label="CDC/AAP", value=summary["profile"]["cdc_aap"], detail=""),
            ]
        ),
        words(diagnosis["doubt"], "doubt"),
        words(diagnosis["question"], "doubt"),
    )


def _implants(summary: Summary) -> None:
    lines = [
        Line(label=f"At {line['name']}", value=line["condition"], detail=line["findings"])
        for line in summary["implants"]
    ]
    if lines:
        card("Implants", rows(lines))


def _profile(profile: Profile) -> None:
    doubts = [f"provisional: {'; '.join(profile['provisional'])}"] * bool(profile["provisional"])
    runner_up = "" if profile["is_borderline"] else profile["runner_up"]
    facts = [
        Line(label="Teeth, loss, depth alone", value=profile["structural"], detail=""),
        Line(label="Runner-up", value="", detail=runner_up),
        Line(label="How firm", value="", detail=profile["firmness"]),
        Line(label="Published risk", value="", detail=profile["published_risk"]),
    ]
    card(
        "Profile class: a pattern, not a diagnosis",
        lead(profile["title"], "" if profile["is_borderline"] else profile["letter"]),
        words(profile["meaning"]),
        words(profile["alert"], "alert"),
        words(" ".join(map(sentence, [*doubts, *profile["notes"]])), "doubt"),
        rows(facts),
    )


def _outlook(outlook: Outlook) -> None:
    lines = [
        Line(
            label=group["risk"] + ", bone loss estimated" * group["is_estimated"],
            value="",
            detail=teeth_listed(group["names"]),
        )
        for group in outlook["groups"]
    ]
    source = _PUBLISHED if outlook["is_published"] else outlook["source"]
    card(outlook["title"], rows(lines), words(outlook["unsettled"]), words(source, "quiet"))


def _maintenance(end_points: list[Line], risk: RiskSummary) -> None:
    from periolens.figures.visit import risk_diagram

    source = Line(label="Six-axis risk", value=risk["level"], detail="Lang and Tonetti 2003")
    recall = Line(label="Recall", value=f"in {risk['recall']}", detail="")
    card("After therapy", rows([*end_points, source, recall]))
    show_figure(risk_diagram(risk["axes"]), "risk")
