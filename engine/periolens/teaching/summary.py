"""What a class's results say. Answers are marked here, so a changed key applies to all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from periolens.exam.teeth import Numbering
from periolens.teaching.files import Results
from periolens.teaching.practice import SURENESS, Mark, marks_of
from periolens.teaching.sets import CaseSet, KeyChanges


@dataclass(frozen=True)
class Marked:
    """One student's marks, a list for each case answered. `file` tells namesakes apart."""

    student: str
    file: str
    by_case: list[list[Mark]]

    @property
    def marks(self) -> list[Mark]:
        return [mark for case in self.by_case for mark in case]


def marked(case_set: CaseSet, changes: KeyChanges, results: Iterable[Results]) -> list[Marked]:
    """A sitting that was handed in twice counts once, as far as it got, under every name given."""
    keyed = case_set.keyed(changes)
    longest, names = {}, defaultdict[str, set[str]](set)
    for each in sorted(results, key=lambda each: len(each.responses)):
        longest[each.sitting] = each
        names[each.sitting].add(each.student)
    return [
        Marked(
            " / ".join(sorted(names[sitting] - {""})) or "Unnamed",
            each.file_name(case_set),
            list(map(marks_of, keyed, each.responses)),
        )
        for sitting, each in longest.items()
    ]


def hardest_cases(students: list[Marked], numbering: Numbering = "universal") -> pd.DataFrame:
    """A row for each question that somebody answered, the lowest share right first."""
    asked: dict[tuple[int, int], list[Mark]] = {}
    for student in students:
        for at, case in enumerate(student.by_case):
            for position, mark in enumerate(case):
                asked.setdefault((at, position), []).append(mark)
    rows = [{"case": at + 1, **_row(marks, numbering)} for (at, _), marks in asked.items()]
    return pd.DataFrame(rows).sort_values(["share_right", "case"], ignore_index=True)


def student_scores(students: list[Marked]) -> pd.DataFrame:
    rows = [
        {
            "student": student.student,
            "cases": len(student.by_case),
            "answers": len(student.marks),
            "right": sum(mark.is_right for mark in student.marks),
            "certain_but_wrong": _certain_but_wrong(student.marks),
            "file": student.file,
        }
        for student in students
    ]
    return pd.DataFrame(rows).sort_values("student", ignore_index=True)


def _row(marks: list[Mark], numbering: Numbering) -> dict[str, object]:
    question = marks[0].question
    wrong = Counter(mark.given for mark in marks if not mark.is_right)
    commonest = [f"{question.name(given, numbering)} ({n})" for given, n in wrong.most_common(1)]
    return {
        "question": question.prompt(numbering),
        "key": question.key_text(numbering),
        "answers": len(marks),
        "share_right": 1 - wrong.total() / len(marks),
        "commonest_mistake": "".join(commonest),
        "certain_but_wrong": _certain_but_wrong(marks),
    }


def _certain_but_wrong(marks: list[Mark]) -> int:
    return sum(not mark.is_right and mark.sure == len(SURENESS) - 1 for mark in marks)
