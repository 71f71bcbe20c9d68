"""The words of the printed visit. A section is a title over entries: a bold lead and a text."""

from collections.abc import Iterable

from periolens.assessment.note import open_site_words
from periolens.assessment.numbers import NO_TEETH, NOT_RECORDED
from periolens.assessment.summary import Summary
from periolens.assessment.wording import chance, listed, sentence, teeth_listed
from periolens.clinical.implants import CONDITIONS, MUCOSITIS, SUSPECT
from periolens.exam import Exams
from periolens.exam.teeth import tooth_name

Entry = tuple[str, str]
Section = tuple[str, list[Entry]]

_LONGEST_NOTE = 120
_PLAIN_DIAGNOSES = {
    "periodontitis": (
        "Your chart points to periodontitis.",
        "This gum disease wears away the support that holds teeth in place. "
        "Treatment and daily cleaning can usually stop it.",
    ),
    "gingivitis": (
        "Your chart points to gingivitis.",
        "The gums are inflamed. With good daily cleaning they can recover fully.",
    ),
    "health": ("Your chart points to healthy gums.", "Keep cleaning as you do."),
    # A space, as an entry with no text is left out.
    "not met": ("Your chart does not point to periodontitis.", " "),
    "unknown": ("This chart alone gives no diagnosis.", "Your dentist will explain what it shows."),
}
_PLAIN_IMPLANTS = {
    CONDITIONS[MUCOSITIS]: ("is inflamed", "It needs attention."),
    CONDITIONS[SUSPECT]: ("is inflamed", "It needs attention, and so may the bone under it."),
}
_UNSETTLED_IMPLANT = ("needs another check", "This chart does not show that it is healthy.")
_PLAIN_MEASURES = {
    "Bleeding": "of the places checked bled. Healthy gums bleed at fewer than 10%.",
    "Plaque": "of the surfaces checked had plaque, the film of bacteria that inflames gums.",
    "Sites ≥ 4 mm": "measured 4 mm or more between gum and tooth. Up to 3 mm is healthy.",
    "Sites ≥ 6 mm": "measured 6 mm or more. A brush cannot reach that deep.",
}


def clinician_sections(exam: Exams, summary: Summary) -> list[list[Section]]:
    """Three columns. A section with nothing to say is left out."""
    implants = [
        (f"{i['name']}: {i['condition']}.", sentence(i["findings"])) for i in summary["implants"]
    ]
    notes = [
        (f"{tooth_name(tooth, summary['numbering'])}:", _shortened(note))
        for tooth, note in enumerate(exam.note[0])
        if note
    ]
    columns = [
        [_diagnosis(summary), ("Implants", implants)],
        [_profile(summary), _prognosis(summary), ("Notes", notes)],
        [_progress(summary), _maintenance(summary)],
    ]
    return [_filled(column) for column in columns]


def patient_sections(exam: Exams, summary: Summary) -> list[Section]:
    since, risk = summary["since_last"], summary["risk"]
    found = _plain_implants(summary) + _plain_diagnosis(exam, summary)
    progress = []
    if since and (since["open_before"] or since["open_sites"]):
        meaning = "A gum pocket is open at 5 mm or more, or at 4 mm if it bleeds."
        progress.append((sentence(since["lead"]), meaning))
    advice = [
        ("Brush twice a day,", "along the gum line."),
        ("Clean between your teeth every day,", "with small brushes or floss."),
        ("Smoking and poorly controlled diabetes", "make gum disease worse. Ask us for help."),
    ]
    if risk and risk["is_active"]:
        advice.append(("Some places still need treatment.", "Ask us what comes next."))
    elif risk:
        advice.append((f"Next check: in {risk['recall']},", "unless your dentist says otherwise."))
    return _filled(
        [
            ("What we found", found),
            ("In numbers, without wisdom teeth and implants", _plain_measures(summary)),
            (f"Since {since['since']}" if since else "", progress),
            ("Looking ahead", _plain_prognosis(summary)),
            ("What helps", advice),
        ]
    )


def _plain_diagnosis(exam: Exams, summary: Summary) -> list[Entry]:
    """Nothing reassures while anything else on the page gives cause for concern."""
    diagnosis = summary["diagnosis"]
    case = diagnosis["parts"][0]["value"].removeprefix("localised ").removeprefix("generalised ")
    if diagnosis["may_be_healthy"]:
        case = "unknown"
    if summary["measures"][0]["value"] == NO_TEETH:
        case = ""
    concerns = []
    if diagnosis["signs"]:
        concerns.append(("Some teeth show signs of gum disease.", "They need a closer look."))
    elif case in ("health", "not met") and (exam.pd_mm >= 4).any():
        concerns.append(("Some places measure 4 mm or more.", "Ask us what that means for you."))
    if diagnosis["is_assumed"]:
        concerns.append(("This is not certain yet.", "Some measurements were assumed."))
    if diagnosis["doubt"]:
        concerns.append(
            ("Some measurements are missing or in doubt.", "This may not be the whole picture.")
        )
    if case == "health" and (concerns or _plain_implants(summary)):
        case = "not met"
    if not case or (diagnosis["signs"] and case in ("not met", "gingivitis")):
        return concerns
    return [_PLAIN_DIAGNOSES[case], *concerns]


def _plain_implants(summary: Summary) -> list[Entry]:
    names: dict[Entry, list[str]] = {}
    for line in summary["implants"]:
        if line["is_diseased"] is not False:
            words = _PLAIN_IMPLANTS.get(line["condition"], _UNSETTLED_IMPLANT)
            names.setdefault(words, []).append(line["name"])
    return [
        (f"The gum around the implant{'s' * (len(at) > 1)} at {listed(at)} {state}.", advice)
        for (state, advice), at in names.items()
    ]


def _plain_measures(summary: Summary) -> list[Entry]:
    found = []
    for line in summary["measures"]:
        if line["label"] in _PLAIN_MEASURES and line["value"] not in (NOT_RECORDED, NO_TEETH, "0"):
            places = "" if "%" in line["value"] else " place" + "s" * (line["value"] != "1")
            found.append((line["value"] + places, _PLAIN_MEASURES[line["label"]]))
    return found


def _filled(sections: Iterable[Section]) -> list[Section]:
    kept = [(title, [entry for entry in entries if entry[1]]) for title, entries in sections]
    return [section for section in kept if section[1]]


def _shortened(note: str) -> str:
    return note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]} …"


def _diagnosis(summary: Summary) -> Section:
    diagnosis = summary["diagnosis"]
    entries = [
        (sentence(diagnosis["title"]), sentence(diagnosis["source"])),
        ("Status:", diagnosis["status"] and f"{diagnosis['status']}."),
        *((f"{p['label']} {p['value']}:", f"{p['detail']}.") for p in diagnosis["parts"]),
        ("Also:", "; ".join(diagnosis["signs"][1:])),
        ("", diagnosis["doubt"]),
        ("", diagnosis["question"]),
        ("CDC/AAP:", f"{summary['profile']['cdc_aap']}."),
    ]
    return "2017 classification", entries


def _profile(summary: Summary) -> Section:
    profile = summary["profile"]
    chances = [f"{k} {chance(p)}" for k, p in profile["probabilities"].items() if p >= 0.005]
    used = sorted(set(profile["tpc"]) - {""})
    entries = [
        (sentence(profile["title"]), profile["meaning"] or " "),
        (profile["alert"], " " * bool(profile["alert"])),
        ("Provisional:", "; ".join(profile["provisional"]) + "." * bool(profile["provisional"])),
        *(("", sentence(note)) for note in profile["notes"]),
        ("Teeth, loss, depth alone:", profile["structural"] and f"{profile['structural']}."),
        ("Probability:", f"{', '.join(chances)}. {profile['firmness']}" * bool(chances)),
        ("", profile["published_risk"]),
        ("Not recorded:", f"{listed(profile['not_recorded'])}." if profile["not_recorded"] else ""),
        (
            "Tooth classes:",
            ", ".join(f"{k} {profile['tpc_names'][k]}" for k in used) + "." * bool(used),
        ),
    ]
    return "Profile class", entries


def _progress(summary: Summary) -> Section:
    if (since := summary["since_last"]) is None:
        return "", []
    entries = [
        (sentence(since["lead"]), since["classes"]),
        ("Open:", "; ".join(open_site_words(since, 12))),
        ("", " ".join(since["lines"])),
    ]
    return f"Since {since['since']}", entries


def _maintenance(summary: Summary) -> Section:
    entries = [(f"{line['label']}:", f"{line['value']}.") for line in summary["end_points"]]
    if risk := summary["risk"]:
        axes = "; ".join(f"{axis['label'].lower()}: {axis['value']}" for axis in risk["axes"])
        entries.append((f"Risk {risk['level']}; recall in {risk['recall']}.", sentence(axes)))
    return "After therapy", entries


def _prognosis(summary: Summary) -> Section:
    if (outlook := summary["outlook"]) is None:
        return "", []
    groups = [
        (
            f"{group['risk']}{' (bone loss estimated)' * group['is_estimated']}:",
            f"{teeth_listed(group['names'])}.",
        )
        for group in outlook["groups"]
    ]
    return outlook["title"], [*groups, ("", outlook["unsettled"]), ("", outlook["source"])]


def _plain_prognosis(summary: Summary) -> list[Entry]:
    """Risks that rest on estimated bone loss are for the clinician alone."""
    if (outlook := summary["outlook"]) is None:
        return []
    entries = [
        (
            f"For {teeth_listed(group['names'])}:",
            f"{group['of_100']} were lost {outlook['horizon']}.",
        )
        for group in outlook["groups"]
        if not group["is_estimated"]
    ]
    source = (
        "These figures are from one small study of people who had gum treatment and regular care."
        if outlook["is_published"]
        else "These figures are from the records of other patients."
    )
    caution = f"{source} They are a rough guide, and not a forecast for you."
    if outlook["unsettled"] or len(entries) < len(outlook["groups"]):
        caution += " A tooth that is not listed has no figure yet, and its risk may be higher."
    return [("", caution), *entries] if entries else []
