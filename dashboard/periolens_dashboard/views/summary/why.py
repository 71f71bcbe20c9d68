"""Why this class: the findings and the teeth that weigh most for it against the runner-up."""

from periolens.assessment.wording import listed
from periolens_dashboard.chart.widget import class_badge, show_chart
from periolens_dashboard.ui.cards import beside, card, show, words
from periolens_dashboard.views.summary.shown import Shown


def show_why(shown: Shown) -> None:
    profile = shown.summary["profile"]
    if not profile["letter"]:
        show(card("No class", words(profile["meaning"])))
        return
    for_it = profile["reasons_for"] or ["No finding; it is the commoner class."]
    against_it = profile["reasons_against"] or ["No finding."]
    lacking = profile["not_recorded"] and f" Not recorded: {listed(profile['not_recorded'])}."
    basis = f"{profile['coverage']}.{lacking or ''} Model: {shown.summary['model']}."
    show(
        beside(
            card(f"For PPC-{profile['letter']}", *map(words, for_it)),
            card(f"For the runner-up, {profile['runner_up']}", *map(words, against_it)),
            card("How firm", words(profile["firmness"]), words(basis, "quiet")),
        ),
        words(f"The highlighted teeth weigh most for PPC-{profile['letter']}.", "quiet"),
    )
    badges = {
        tooth: class_badge(letter, profile["tpc_names"][letter])
        for tooth, letter in enumerate(profile["tpc"])
        if letter
    }
    show_chart(
        shown.exam,
        key="why",
        badges=badges,
        badge_label="TPC",
        teeth=profile["teeth"],
        extras={"numbering": shown.summary["numbering"]},
    )
