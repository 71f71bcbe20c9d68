"""The JSON files of a seminar: a set, a lecturer's key, and a student's results.

Each names its set, by the link's token or with the charts themselves, and so stands alone.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from periolens.formats.saved import SavedFormat, require
from periolens.records.codec import decode, encode
from periolens.teaching.cases import Case, anonymous
from periolens.teaching.links import open_token, token_of
from periolens.teaching.practice import Response, read_response
from periolens.teaching.sets import MOST_CASES, CaseSet, KeyChanges
from periolens.teaching.tasks import TASKS

LARGEST_FILE_MB = 2
LONGEST_NAME = 100
_SAVED = SavedFormat(
    "periolens teaching",
    1,
    "a set, a key or results",
    "Download it again, and do not edit it.",
    LARGEST_FILE_MB * 2**20,
)


@dataclass(frozen=True)
class Results:
    """One student's responses to the first cases of a set. `sitting` tells a second copy."""

    student: str
    sitting: str
    responses: tuple[Response, ...]

    def file_name(self, case_set: CaseSet) -> str:
        return f"results-{case_set.code}-{self.sitting[:6]}.json"


@dataclass(frozen=True, eq=False)
class TeachingFile:
    """A set, with the lecturer's `key` or a student's `results`, or neither."""

    case_set: CaseSet
    key: KeyChanges | None = None
    results: Results | None = None

    def to_json(self) -> str:
        saved: dict[str, Any] = {}
        if self.key is not None:
            saved["key"] = [[*place, answers] for place, answers in sorted(self.key.items())]
        if self.results is not None:
            saved["student"], saved["sitting"] = self.results.student, self.results.sitting
            saved["responses"] = [[each.answers, each.sure] for each in self.results.responses]
        return _SAVED.write(saved | {"set": _saved_set(self.case_set)}, indent=None)


@dataclass
class Reader:
    """Reads files, and builds a set only once however many of them name it."""

    _sets: dict[str, CaseSet] = field(default_factory=dict)

    def read(self, data: bytes, name: str) -> TeachingFile:
        return _SAVED.read(data, name, self._read)

    def _read(self, saved: Any) -> TeachingFile:
        identity = json.dumps(saved["set"])
        if identity not in self._sets:
            self._sets[identity] = _set(saved["set"])
        case_set = self._sets[identity]
        return TeachingFile(
            case_set,
            _key(saved["key"], case_set) if "key" in saved else None,
            _results(saved, case_set) if "responses" in saved else None,
        )


def _saved_set(case_set: CaseSet) -> str | dict[str, Any]:
    return token_of(case_set) or {
        "task": case_set.cases[0].task.name,
        "gives_feedback": case_set.gives_feedback,
        "cases": [
            {"simulated": case.is_simulated, "teeth": case.teeth, "chart": encode(case.exam)}
            for case in case_set.cases
        ],
    }


def _set(saved: Any) -> CaseSet:
    if isinstance(saved, str):
        return open_token(saved)
    task, cases = TASKS[saved["task"]], []
    require(1 <= len(saved["cases"]) <= MOST_CASES, "no cases, or too many")
    for entry in saved["cases"]:
        exam, teeth = anonymous(decode(entry["chart"])), tuple(entry["teeth"])
        require(all(_is_position(tooth, 32) for tooth in teeth), "an unknown tooth")
        require(len(set(teeth)) == len(teeth), "a tooth named twice")
        require(task.can_ask(exam, teeth), "a chart that does not suit the question")
        cases.append(Case(task, exam, bool(entry["simulated"]), teeth))
    return CaseSet(tuple(cases), bool(saved["gives_feedback"]))


def _key(saved: Any, case_set: CaseSet) -> KeyChanges:
    changes = {}
    for at, position, answers in saved:
        require(_is_position(at, len(case_set.cases)), "a key to an unknown case")
        questions = case_set.cases[at].questions
        require(_is_position(position, len(questions)), "a key to an unknown question")
        options = set(questions[position].options)
        require(bool(answers) and set(answers) <= options, "a key without a possible answer")
        changes[at, position] = tuple(dict.fromkeys(answers))
    return changes


def _results(saved: Mapping[str, Any], case_set: CaseSet) -> Results:
    student, sitting = saved["student"], saved["sitting"]
    for text in (student, sitting):
        # Encoding refuses a lone surrogate, which no page or file could show.
        require(len(text.encode().decode()) <= LONGEST_NAME, "too long a name")
    require(1 <= len(saved["responses"]) <= len(case_set.cases), "no answers, or too many")
    pairs = zip(saved["responses"], case_set.cases, strict=False)
    responses = tuple(read_response(response, case.questions) for response, case in pairs)
    return Results(student, sitting, responses)


def _is_position(value: Any, length: int) -> bool:
    return type(value) is int and 0 <= value < length
