"""The words and facts beside the chart, quick enough to follow each key."""

from dataclasses import dataclass

import numpy as np

from periolens.assessment.caveats import NO_CLASS, PARTIAL, PROVISIONAL, Caveat
from periolens.assessment.scores import Scores, score
from periolens.assessment.tables import model_label, tooth_caveats
from periolens.assessment.tooth_mix import mix_of, typical_mix
from periolens.assessment.trouble_spots import (
    Pocket,
    deepest_pockets,
    health_alert,
    recession_wanted,
)
from periolens.assessment.wording import mm, teeth_named
from periolens.clinical.cdc_aap import CATEGORIES, NONE
from periolens.clinical.dentition import counted_teeth, named, unexamined_teeth
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import Numbering
from periolens.plurals import counted
from periolens.profiles.items import INDICES
from periolens.profiles.model import PersonModel, ToothModel

INDEX_WORDS = {
    "present": "teeth",
    "ial": "attachment loss",
    "pd": "depth",
    "bop": "bleeding",
    "plaque": "plaque",
    "gi": "gingival index",
    "crown": "crowns",
}
_ONLY_A_PATTERN = "The name is for the overall pattern: how many teeth are affected, not how badly."
_WAITING = {
    Caveat.TOOTHLESS: "A mouth without natural teeth has no class.",
    Caveat.NO_FINDINGS: "Enter probing depths to see the class.",
    Caveat.PRESENCE_UNKNOWN: "Say which teeth are there: tooth loss drives two of the classes.",
    Caveat.IMPOSSIBLE: "The loaded model gives these findings no chance in any class.",
}


@dataclass(frozen=True)
class ClassShare:
    """A class, with its probability for a mouth or its share of a mouth's teeth."""

    letter: str
    name: str
    share: float

    @property
    def title(self) -> str:
        return f"PPC-{self.letter} {self.name}"


@dataclass(frozen=True)
class Headline:
    """Plain values throughout, so that `dataclasses.asdict` gives JSON.

    Attributes
    ----------
    ppc : ClassShare or None
        None while `waiting` says what the class needs.
    structural : ClassShare or None
        The class from teeth, loss and depth alone, where it differs.
    alert : str
        What a class named Health or Mild Disease would otherwise hide. With an alert,
        `meaning` does not describe the class's typical mouth, which would reassure.
    provisional, notes : tuple of str
        Why the results are provisional, and what else to bear in mind.
    recession_wanted : tuple of int
        Indices of the teeth where a recession would tell most.
    tpc : tuple of str
        A letter for each of the 32 teeth, or empty text.
    typical_mix : tuple of ClassShare
        The mix of TPCs typical of the class; empty for classes other than the paper's.
    """

    ppc: ClassShare | None
    waiting: str
    meaning: str
    probabilities: tuple[ClassShare, ...]
    runner_up: ClassShare | None
    structural: ClassShare | None
    alert: str
    provisional: tuple[str, ...]
    notes: tuple[str, ...]
    cdc_aap: str
    pockets: tuple[Pocket, ...]
    deepest: str
    coverage: str
    indices_used: tuple[str, ...]
    indices_not_recorded: tuple[str, ...]
    recession_wanted: tuple[int, ...]
    request: str
    tpc: tuple[str, ...]
    tpc_mix: tuple[ClassShare, ...]
    typical_mix: tuple[ClassShare, ...]
    typical_source: str
    model: str
    is_reconstruction: bool


def headline(
    exam: Exams,
    *,
    numbering: Numbering = "universal",
    model: PersonModel | None = None,
    tooth_model: ToothModel | None = None,
    wait_for_presence: bool = True,
) -> Headline:
    """Describe one mouth.

    Parameters
    ----------
    wait_for_presence : bool
        On a chart an unexamined tooth is one not yet reached, so the class waits for it.
        Pass False for a partial exam that is finished.
    """
    scores = score(exam, model=model, tooth_model=tooth_model)
    return headline_of(scores, numbering=numbering, wait_for_presence=wait_for_presence)


def headline_of(scores: Scores, *, numbering: Numbering, wait_for_presence: bool) -> Headline:
    """The same, for one mouth that is already scored."""
    exam, model, found = scores.exams, scores.model, scores.caveats()
    waiting = _waiting(scores, wait_for_presence)
    classes = () if waiting else _shares(model, scores.posterior[0])
    ppc, structural = scores.ppc[0], scores.structural_ppc[0]
    is_shown = not waiting
    alert = health_alert(scores, numbering) if is_shown else ""
    wanted = recession_wanted(exam)
    used = dict(zip(INDICES, scores.observed[0], strict=True))
    typical, typical_source = (
        _typical_mix(scores) if is_shown and model.has_paper_classes else ((), "")
    )
    return Headline(
        ppc=classes[ppc] if is_shown else None,
        waiting=waiting,
        meaning=_ONLY_A_PATTERN if alert else model.meanings[ppc] if is_shown else "",
        probabilities=classes,
        runner_up=classes[scores.runner_up[0]] if is_shown else None,
        structural=classes[structural] if is_shown and structural not in (-1, ppc) else None,
        alert=alert,
        provisional=tuple(c.value.partition(": ")[2] for c in found if c in PROVISIONAL),
        notes=_notes(scores) if is_shown else (),
        cdc_aap=_category(scores),
        pockets=deepest_pockets(exam, numbering),
        deepest="" if np.isnan(scores.deepest_mm[0]) else mm(scores.deepest_mm[0]),
        coverage=_coverage(exam),
        indices_used=tuple(word for index, word in INDEX_WORDS.items() if used[index]),
        indices_not_recorded=tuple(word for index, word in INDEX_WORDS.items() if not used[index]),
        recession_wanted=tuple(np.flatnonzero(wanted).tolist()),
        request=f"Record recession at {teeth_named(wanted, numbering)} first." * bool(wanted.any()),
        tpc=tuple(named(scores.tooth_model.letters, scores.tpc[0])),
        tpc_mix=_tooth_mix(scores),
        typical_mix=typical,
        typical_source=typical_source,
        model=model_label(model),
        is_reconstruction=model.is_reconstruction,
    )


def _waiting(scores: Scores, wait_for_presence: bool) -> str:
    for caveat in scores.caveats():
        if caveat in NO_CLASS:
            return _WAITING[caveat]
    is_open = wait_for_presence and unexamined_teeth(scores.exams).any()
    return _WAITING[Caveat.PRESENCE_UNKNOWN] if is_open else ""


def _shares(model: PersonModel | ToothModel, shares: np.ndarray) -> tuple[ClassShare, ...]:
    return tuple(map(ClassShare, model.letters, model.class_names, shares.tolist()))


def _category(scores: Scores) -> str:
    code = scores.cdc_aap[0]
    if code < 0:
        return "undetermined"
    words = CATEGORIES[code]
    if scores.has(Caveat.AT_LEAST_MILD, Caveat.AT_LEAST_MODERATE)[0]:
        words = f"at least {words}"
    elif code == NONE and scores.has(*PARTIAL, Caveat.PART_LOSS)[0]:
        words = "none at the sites measured"
    return f"{words} (recession assumed)" if scores.has(Caveat.ASSUMED)[0] else words


def _notes(scores: Scores) -> tuple[str, ...]:
    of_class = (Caveat.NAMED_FOR_GI, Caveat.NAMED_FOR_PRESENCE, Caveat.UNDER_30)
    texts, codes = tooth_caveats(scores)
    of_teeth = [texts[code] for code in np.unique(codes[codes >= 0])]
    names, structural = scores.model.class_names, scores.structural_ppc
    is_misnamed = named(names, structural)[0] == "High GI" and structural[0] != scores.ppc[0]
    return (
        *(caveat.value for caveat in scores.caveats() if caveat in of_class),
        *["High GI from teeth, loss and depth alone says nothing of the gingival index"]
        * bool(is_misnamed),
        *(f"TPC {text}" for text in of_teeth if text.endswith("not recorded")),
    )


def _coverage(exam: Exams) -> str:
    teeth = exam.present & (counted_teeth(exam) | ~np.isnan(highest(exam.pd_mm)))
    probed = ~np.isnan(exam.pd_mm[teeth])
    return f"{probed.sum()} of {probed.size} sites probed on {counted(teeth.sum(), 'tooth')}"


def _tooth_mix(scores: Scores) -> tuple[ClassShare, ...]:
    codes, model = scores.tpc[scores.tpc >= 0], scores.tooth_model
    return _shares(model, mix_of(codes, model)) if len(codes) else ()


def _typical_mix(scores: Scores) -> tuple[tuple[ClassShare, ...], str]:
    shares, source = typical_mix(scores.model.letters[scores.ppc[0]], scores.tooth_model)
    return _shares(scores.tooth_model, shares), source
