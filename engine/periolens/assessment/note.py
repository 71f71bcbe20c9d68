"""A short text note of a visit, for the practice's own record."""

from periolens.assessment.comparison import Comparison
from periolens.assessment.profile import Profile
from periolens.assessment.summary import Summary
from periolens.assessment.wording import numbering_name

_MOST_SITES = 20


def visit_note(summary: Summary) -> str:
    diagnosis, risk = summary["diagnosis"], summary["risk"]
    visit = " ".join(filter(None, ("Periodontal", summary["kind"], summary["date"])))
    numbers = "; ".join(f"{line['label']}: {line['value']}" for line in summary["measures"])
    lines = [
        f"{visit} (tooth numbers: {numbering_name(summary['numbering'])}).",
        "Simulated patient." * summary["is_simulated"],
        f"2017 classification ({diagnosis['source']}): {diagnosis['title']}.",
        *(f"  {p['label']} {p['value']}: {p['detail']}." for p in diagnosis["parts"]),
        diagnosis["doubt"],
        diagnosis["question"],
        diagnosis["status"] and f"Status: {diagnosis['status']}.",
        *(f"Implant {i['name']}: {i['condition']} ({i['findings']})." for i in summary["implants"]),
        f"{numbers} (without third molars and implants).",
        _progress(summary["since_last"]) if summary["since_last"] else "",
        *(f"{line['label']}: {line['value']}." for line in summary["end_points"]),
        f"Risk {risk['level']}; recall in {risk['recall']}." if risk else "",
        _profile(summary["profile"]),
        f"CDC/AAP: {summary['profile']['cdc_aap']}. Class model: {summary['model']}.",
    ]
    return "\n".join(filter(None, lines))


def open_site_words(comparison: Comparison, most: int = _MOST_SITES) -> list[str]:
    """Such as "3 MB: 6 mm, bleeding", from the deepest; past `most` they are only counted."""
    sites = comparison["open_sites"]
    words = [
        f"{s['place']}: {s['now_mm']:g} mm{', bleeding' * s['bleeds']}{', new' * s['is_new']}"
        for s in sites[:most]
    ]
    return words + [f"and {len(sites) - most} more"] * (len(sites) > most)


def _progress(comparison: Comparison) -> str:
    sites = "; ".join(open_site_words(comparison))
    remaining = f" Open: {sites}." if sites else ""
    lead = f"Since {comparison['since']}: {comparison['lead']}.{remaining}"
    return " ".join([lead, *comparison["lines"]])


def _profile(profile: Profile) -> str:
    doubts = [*profile["provisional"], *profile["notes"]]
    lead = "provisional: " if profile["provisional"] else ""
    marked = f" ({lead}{'; '.join(doubts)})" if doubts else ""
    return f"Profile: {profile['title']}{marked}. {profile['alert']}".strip()
