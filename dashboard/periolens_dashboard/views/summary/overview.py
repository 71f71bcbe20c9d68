"""The first tab: one calm summary."""

import streamlit as st

from periolens.assessment.comparison import Comparison
from periolens.assessment.note import open_site_words, visit_note
from periolens.assessment.numbers import NO_TEETH, NOT_RECORDED, Line, RiskSummary
from periolens.assessment.outlook import Outlook
from periolens.assessment.profile import Profile
from periolens.assessment.summary import Summary
from periolens.assessment.wording import sentence, teeth_listed
from periolens.clinical.visit_kinds import REEVALUATION
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.cards import card, chips, lead, rows, words
from periolens_dashboard.views.summary import additions
from periolens_dashboard.views.summary.risk_diagram import risk_diagram
from periolens_dashboard.views.summary.shown import Shown

_MOST_SITES = 24
_PUBLISHED = "From a published tree of 110 patients, not validated elsewhere. See Prognosis."


def show_overview(shown: Shown) -> None:
    summary, since = shown.summary, shown.summary["since_last"]
    progress = progress_card(since) if since else ""
    leads = summary["kind"] == REEVALUATION
    cards.show(progress * leads, numbers(summary["measures"], since["measures"] if since else {}))
    left, right = st.columns(2)
    with left:
        cards.show(_diagnosis(summary))
        if summary["diagnosis"]["question"] and not shown.signature:
            additions.ask_about_rehabilitation(shown)
        cards.show(
            _implants(summary),
            progress * (not leads),
            _outlook(summary["outlook"]) if summary["outlook"] else "",
        )
    with right:
        cards.show(
            _profile(summary["profile"], summary["model"]),
            _maintenance(summary["end_points"], summary["risk"]) if summary["risk"] else "",
            cards.folded("The note for the practice's own record", visit_note(summary)),
        )


def numbers(lines: list[Line], before: dict[str, list[str]]) -> str:
    """The whole-mouth numbers, each with its value at the visit before if there was one."""
    tiles = (
        cards.tile(
            line,
            f"before: {before[line['label']][0]}" if before else "",
            is_blank=line["value"] in (NOT_RECORDED, NO_TEETH),
        )
        for line in lines
    )
    return cards.framed(cards.tiles(*tiles, words("Without third molars and implants", "quiet")))


def progress_card(since: Comparison, most: int = _MOST_SITES) -> str:
    sites = open_site_words(since, most)
    note = "A pocket is open at 5 mm or more, or at 4 mm with bleeding. Implants are listed apart."
    return card(
        f"Since {since['since']}",
        lead(since["lead"]),
        chips(sites) if sites else "",
        words(note, "quiet"),
    )


def _diagnosis(summary: Summary) -> str:
    diagnosis = summary["diagnosis"]
    return card(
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


def _implants(summary: Summary) -> str:
    lines = [
        Line(label=f"At {line['name']}", value=line["condition"], detail=line["findings"])
        for line in summary["implants"]
    ]
    return card("Implants", rows(lines)) if lines else ""


def _profile(profile: Profile, model: str) -> str:
    doubts = [f"provisional: {'; '.join(profile['provisional'])}"] * bool(profile["provisional"])
    runner_up = "" if profile["is_borderline"] else profile["runner_up"]
    facts = [
        Line(label="Teeth, loss, depth alone", value=profile["structural"], detail=""),
        Line(label="Runner-up", value="", detail=runner_up),
        Line(label="How firm", value="", detail=profile["firmness"]),
        Line(label="Published risk", value="", detail=profile["published_risk"]),
        Line(label="Model", value="", detail=model),
    ]
    return card(
        "Profile class: a pattern, not a diagnosis",
        lead(profile["title"], "" if profile["is_borderline"] else profile["letter"]),
        words(profile["meaning"]),
        words(profile["alert"], "alert"),
        words(" ".join(map(sentence, [*doubts, *profile["notes"]])), "doubt"),
        rows(facts),
    )


def _outlook(outlook: Outlook) -> str:
    lines = [
        Line(
            label=group["risk"] + ", bone loss estimated" * group["is_estimated"],
            value="",
            detail=teeth_listed(group["names"]),
        )
        for group in outlook["groups"]
    ]
    source = _PUBLISHED if outlook["is_published"] else outlook["source"]
    return card(outlook["title"], rows(lines), words(outlook["unsettled"]), words(source, "quiet"))


def _maintenance(end_points: list[Line], risk: RiskSummary) -> str:
    source = Line(label="Six-axis risk", value=risk["level"], detail="Lang and Tonetti 2003")
    recall = Line(label="Recall", value=f"in {risk['recall']}", detail="")
    return card("After therapy", rows([*end_points, source, recall]), risk_diagram(risk["axes"]))
