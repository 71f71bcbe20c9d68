"""What a column's name says that it holds, and what an unknown name probably means."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from periolens.errors import InputError
from periolens.exam import FINDINGS
from periolens.exam.exams import IDENTITY, RISK_FACTORS
from periolens.exam.teeth import SITES
from periolens.formats.columns import squashed

COVARIATE, LEFT_OUT = "covariate", "leave out"
"""What a column can be mapped to, besides our names."""

OF_EXAM = (*IDENTITY, *RISK_FACTORS)
STATUS_FIELDS = ("status", "is_present", "is_missing")
PARTS = {finding.column: finding.parts for finding in FINDINGS.values() if finding.parts} | {
    "margin": SITES
}
OF_TOOTH = (*STATUS_FIELDS, "note", *(f.column for f in FINDINGS.values() if not f.parts))
"""Fields that need no site. `plaque` and `furcation` are in `PARTS` too."""

SITE_SPELLINGS = {site: site for site in SITES} | {
    **{"mf": "mb", "f": "b", "df": "db", "mp": "ml", "p": "l", "dp": "dl"},
    **{
        end + side: (end[0] if end in ("mesio", "disto") else "") + letter
        for end in ("mesio", "", "mid", "disto")
        for side, letter in (("buccal", "b"), ("facial", "b"), ("lingual", "l"), ("palatal", "l"))
    },
}
_PART_SPELLINGS = SITE_SPELLINGS | {"m": "m", "d": "d", "mesial": "m", "distal": "d"}
_OURS = {squashed(name): name for name in (*OF_EXAM, "tooth", "site", *OF_TOOTH, *PARTS)} | {
    "recession": "rec",
    "gm": "margin",
}
_WORDS_NOT_FIELDS = ("call", "calf", "pdf")

_SYNONYMS = {
    "patient": "patientid patid pid subject subjectid participant participantid patientnumber "
    "patientno person personid mrn chartnumber recordid studyid id",
    "date": "examdate dateofexam visitdate examinationdate",
    "visit": "visitnumber visitno timepoint wave exam examid redcapeventname",
    "tooth": "toothnumber toothno toothnum toothnr toothid fdi zahn dent diente",
    "site": "surface position",
    "status": "toothstatus",
    "is_present": "present",
    "is_missing": "missing absent",
    "pd": "ppd depth probingdepth pocketdepth probingpocketdepth pocket probing",
    "rec": "gr gingivalrecession",
    "margin": "gingivalmargin fgm cej cejgm",
    "cal": "al loa la attachmentloss attachmentlevel clinicalattachmentloss "
    "clinicalattachmentlevel",
    "bop": "bleeding bleed bleedingonprobing",
    "sup": "suppuration pus",
    "plaque": "pi pli plq plaqueindex",
    "calculus": "calc tartar",
    "gi": "gingivalindex",
    "crown": "crowned",
    "mobility": "mob",
    "furcation": "furc fi",
    "bone_loss": "bonelosspct bonelosspercent rbl",
    "note": "notes comment comments",
    "sex": "gender",
    "smoking": "smoker smokingstatus",
    "diabetes": "diabetic",
    "hba1c": "a1c",
    "cigarettes_per_day": "cigarettes cigs cpd",
}
_THEIRS = _OURS | {word: field for field, words in _SYNONYMS.items() for word in words.split()}


@dataclass(frozen=True)
class Meaning:
    """`tooth` is the number in a wide table's column name, such as 16 in `PD_16_MB`."""

    field: str
    part: str | None = None
    tooth: str | None = None

    def __str__(self) -> str:
        return "_".join(filter(None, (self.field, self.tooth, self.part)))


NAMES = (
    *IDENTITY,
    *("tooth", "site"),
    *(str(Meaning(field, part)) for field, parts in PARTS.items() for part in parts),
    *dict.fromkeys((*OF_TOOTH, *PARTS, *RISK_FACTORS)),
)
"""What a column of a tooth or site table can be mapped to."""


def _patterns(fields: Iterable[str]) -> list[re.Pattern[str]]:
    field = f"(?P<field>{'|'.join(fields)})"
    part = f"(?P<part>{'|'.join(_PART_SPELLINGS)})"
    tooth = r"(?:tooth|t)?(?P<tooth>\d\d?)"
    orders = [field, f"{field}(?:{tooth})?{part}", f"{field}{part}?{tooth}"]
    orders += [f"{tooth}{field}{part}?", f"(?:{tooth})?{part}{field}"]
    return list(map(re.compile, orders))


_OUR_PATTERNS, _THEIR_PATTERNS = _patterns(_OURS), _patterns(_THEIRS)


def meaning(name: str) -> Meaning | None:
    """Our names in any letter case, punctuation and order: `pd_mb`, `PD MB (mm)`, `MB_PD_16`."""
    return _match(name, _OUR_PATTERNS)


def _match(name: str, patterns: list[re.Pattern[str]]) -> Meaning | None:
    key = squashed(re.sub(r"(?i)[(\[](mm|years?)[)\]]|[ _]mm$", "", name))
    for pattern in patterns if name.lower() not in _WORDS_NOT_FIELDS else ():
        if match := pattern.fullmatch(key):
            found = match.groupdict()
            field, part = _THEIRS[found["field"]], _PART_SPELLINGS.get(found.get("part") or "")
            tooth = found.get("tooth")
            if part in (None, *PARTS.get(field, ())) and (
                not tooth or field in (*OF_TOOTH, *PARTS)
            ):
                return Meaning(field, part, tooth and str(int(tooth)))
    return None


def lacks_site(name: str) -> bool:
    """Whether a name is that of a reading with none of our sites: `pd`, `pd3`, `pd_m`."""
    found = meaning(name) or meaning(re.sub(r"[\W_]\w\w?$", "", name))
    return found is not None and found.field in PARTS


def suggestions(names: Iterable[str]) -> dict[str, str]:
    """Our name for each unknown one that is a known synonym of it, or a slip of the keys."""
    known = {name: meaning(name) for name in names}
    taken = {str(found) for found in known.values() if found}
    suggested = {}
    for name in (
        name for name in known if not known[name] and name.lower() not in _WORDS_NOT_FIELDS
    ):
        synonym = _match(name, _THEIR_PATTERNS)
        ours = str(synonym) if synonym else _misspelt(squashed(name), taken)
        if ours and ours not in taken:
            suggested[name] = ours
            taken.add(ours)
    return suggested


def _misspelt(key: str, taken: set[str]) -> str | None:
    if key.startswith(tuple(PARTS)):  # The site is in doubt, and `pd_m` is no slip for `pd_ml`.
        return None
    alike = {squashed(ours): ours for ours in NAMES if ours not in taken}
    alike = {near: ours for near, ours in alike.items() if abs(len(near) - len(key)) <= 1}
    near = get_close_matches(key, alike, n=1, cutoff=0.75 if len(key) < 7 else 0.85)
    return alike[near[0]] if near and len(near[0]) > 3 else None


def mapped(names: Iterable[str], columns: Mapping[str, str]) -> dict[str, str]:
    """Each name after the user's mapping; those to be left out are not in it."""
    loosely = {squashed(theirs): ours for theirs, ours in columns.items()}
    renamed = {name: columns.get(name, loosely.get(squashed(name), name)) for name in names}
    for name, ours in renamed.items():
        if ours not in ("", LEFT_OUT, COVARIATE, name) and not meaning(ours):
            close = get_close_matches(ours, NAMES, n=1)
            raise InputError(
                f"The mapping gives '{name}' the name '{ours}', which Periolens does not know. "
                + (f"Did you mean {close[0]}?" if close else "Use names such as pd_mb or tooth.")
            )
    return {name: ours for name, ours in renamed.items() if ours not in ("", LEFT_OUT)}
