"""Why a result is blank, provisional or in need of a second look, kept as bits of a number."""

from collections.abc import Collection
from enum import Enum

import numpy as np

from periolens.clinical.cdc_aap import MILD, MODERATE, UNDETERMINED, CdcAap
from periolens.clinical.dentition import any_tooth, count_teeth, counted_teeth, unexamined_teeth
from periolens.clinical.grading import UNKNOWN, Grading
from periolens.clinical.signs import rests_on_sulci
from periolens.clinical.staging import PERIODONTITIS, Staging
from periolens.exam import Exams, Status
from periolens.exam.sites import count_sites
from periolens.profiles.items import INDICES

STRUCTURE = ("present", "ial", "pd")
"""The indices that do not change with a week of good brushing."""
FEWEST_KNOWN_TEETH = 6
"""Ramfjord's six teeth, the smallest partial exam in use."""
YOUNGEST_CHECKED = 30


class Caveat(Enum):
    TOOTHLESS = "No class: there is no natural tooth"
    NO_FINDINGS = "No class: no periodontal finding on a natural tooth"
    PRESENCE_UNKNOWN = "No class until it is known which teeth are there"
    IMPOSSIBLE = "No class: the model gives these findings no chance in any class"
    UNEXAMINED = "Provisional: some teeth were not examined"
    NO_DEPTH = "Provisional: depths not recorded"
    UNPROBED = "Provisional: some teeth were not probed"
    FEWER_SITES = "Provisional: some teeth were probed at fewer than six sites"
    NO_LOSS = "Provisional: recession not recorded, so attachment loss is unknown"
    PART_LOSS = "Provisional: recession recorded at only some sites"
    PART_BLEEDING = "Provisional: bleeding recorded at only some sites"
    ASSUMED = "Provisional: recession was assumed, and so is what rests on attachment loss"
    LEFT_OUT = "Provisional: teeth, attachment loss or depth left out of the class"
    NAMED_FOR_GI = "High GI: gingival index not recorded"
    NAMED_FOR_PRESENCE = "Tooth Loss: which teeth are present was left out"
    UNDER_30 = "Under 30: outside the ages that the classes were checked on"
    NOT_HEALTHY = "Health is the overall pattern only: this mouth has periodontal disease"
    CDC_UNDETERMINED = "CDC/AAP undetermined: it needs interproximal depth and attachment loss"
    AT_LEAST_MILD = "CDC/AAP is at least mild"
    AT_LEAST_MODERATE = "CDC/AAP is at least moderate"
    UNCLASSIFIED = "No stage or grade: too few teeth have attachment loss recorded"
    NOT_A_CASE = "No stage or grade: not a case of periodontitis"
    NOT_A_CASE_YET_UNHEALTHY = "Not a case, but some tooth has a pocket or another sign of disease"
    ONLY_SULCI = (
        "This mouth may be healthy: with recession charted as 0, the depth of a normal sulcus "
        "counts as attachment loss (a margin coronal to the CEJ is a negative recession)"
    )
    UNSTAGED = "No stage: no interproximal attachment loss is recorded"
    FEW_PAIRS = "Stage IV rests on few opposing pairs alone"
    NO_RATE = "No grade: it needs the age, and attachment or bone loss"


Flags = dict[Caveat, np.ndarray]
NO_CLASS = tuple(caveat for caveat in Caveat if caveat.value.startswith("No class"))
PROVISIONAL = tuple(caveat for caveat in Caveat if caveat.value.startswith("Provisional"))
PARTIAL = (Caveat.UNEXAMINED, Caveat.UNPROBED, Caveat.FEWER_SITES)
_BIT = {caveat: 1 << position for position, caveat in enumerate(Caveat)}


def packed(flags: Flags) -> np.ndarray:
    return np.asarray(np.array([_BIT[caveat] for caveat in flags]) @ np.array([*flags.values()]))


def unpacked(bits: int) -> list[Caveat]:
    return [caveat for caveat in Caveat if bits & _BIT[caveat]]


def has_any(bits: np.ndarray, caveats: Collection[Caveat]) -> np.ndarray:
    return np.asarray(bits & sum(_BIT[caveat] for caveat in caveats) != 0)


def obstacles(exams: Exams, items: np.ndarray, posterior: np.ndarray) -> Flags:
    """The first reason, if there is one, that each mouth has no class. `items` are all of them."""
    unexamined = exams.marked(Status.UNEXAMINED)
    periodontal = items[:, INDICES.index("ial") :].reshape(len(items), 5 * 32)
    reasons = {
        Caveat.TOOTHLESS: ~any_tooth(exams.present | unexamined_teeth(exams)),
        Caveat.NO_FINDINGS: periodontal.max(axis=1) < 0,
        Caveat.PRESENCE_UNKNOWN: count_teeth(~unexamined) < FEWEST_KNOWN_TEETH,
        Caveat.IMPOSSIBLE: np.isnan(posterior[:, 0]),
    }
    first = np.select(list(reasons.values()), range(len(reasons)), -1)
    return {caveat: first == position for position, caveat in enumerate(reasons)}


def gaps(exams: Exams, without: Collection[str]) -> Flags:
    """What makes the results provisional."""
    teeth = counted_teeth(exams) & exams.present
    depths = count_sites(~np.isnan(exams.pd_mm)) * teeth
    losses = count_sites(~np.isnan(exams.cal_mm)) * teeth
    has_depth, has_loss, has_teeth = map(any_tooth, (depths > 0, losses > 0, teeth))
    flags = {
        Caveat.UNEXAMINED: any_tooth(unexamined_teeth(exams)),
        Caveat.NO_DEPTH: any_tooth(exams.present) & ~has_depth,
        Caveat.UNPROBED: has_depth & any_tooth(teeth & (depths == 0)),
        Caveat.FEWER_SITES: any_tooth((depths > 0) & (depths < 6)),
        Caveat.NO_LOSS: has_teeth & ~has_loss,
        Caveat.PART_LOSS: has_loss & any_tooth(losses < depths),
        Caveat.LEFT_OUT: has_teeth & any(index in without for index in STRUCTURE),
    }
    if exams.recorded("bop"):
        assessed = count_sites(~np.isnan(exams.bop)) * teeth
        flags[Caveat.PART_BLEEDING] = any_tooth(assessed > 0) & any_tooth(assessed < depths)
    if exams.recorded("rec_assumed"):
        flags[Caveat.ASSUMED] = (count_sites(exams.rec_assumed == 1) * losses).any(axis=1)
    return flags


def of_class(exams: Exams, names: np.ndarray, observed: np.ndarray, diseased: np.ndarray) -> Flags:
    """Where a class could mislead. `observed` marks the indices in use, with shape (n, 7)."""
    lacks = dict(zip(INDICES, ~observed.T, strict=True))
    named_for_presence = (names == "Tooth Loss") | (names == "Severe Tooth Loss")
    return {
        Caveat.NAMED_FOR_GI: (names == "High GI") & lacks["gi"],
        Caveat.NAMED_FOR_PRESENCE: named_for_presence & lacks["present"],
        Caveat.UNDER_30: (names != "") & (exams.number("age") < YOUNGEST_CHECKED),
        Caveat.NOT_HEALTHY: (names == "Health") & diseased,
    }


def of_category(category: CdcAap, found: Flags) -> Flags:
    """`found` are the `gaps`: a site that was not probed could raise the category too."""
    at_least = np.logical_or.reduce([category.at_least, *(found[gap] for gap in PARTIAL)])
    return {
        Caveat.CDC_UNDETERMINED: category.category == UNDETERMINED,
        Caveat.AT_LEAST_MILD: at_least & (category.category == MILD),
        Caveat.AT_LEAST_MODERATE: at_least & (category.category == MODERATE),
    }


def of_workshop(exams: Exams, stages: Staging, grades: Grading, unhealthy: np.ndarray) -> Flags:
    """`unhealthy` marks the mouths with a site of 4 mm or another sign of disease."""
    is_case, is_no_case = stages.case == PERIODONTITIS, stages.case > PERIODONTITIS
    return {
        Caveat.UNCLASSIFIED: stages.case < 0,
        Caveat.NOT_A_CASE: is_no_case,
        Caveat.NOT_A_CASE_YET_UNHEALTHY: is_no_case & unhealthy,
        Caveat.ONLY_SULCI: rests_on_sulci(exams, stages),
        Caveat.UNSTAGED: is_case & (stages.stage == 0),
        Caveat.FEW_PAIRS: stages.rests_on_pairs,
        Caveat.NO_RATE: is_case & (grades.grade == UNKNOWN),
    }
