"""What the lecturer has at hand. It lives in the browser tab's session, and nowhere else."""

from dataclasses import dataclass, field

import streamlit as st

from periolens.teaching.files import Results, TeachingFile
from periolens.teaching.questions import Question
from periolens.teaching.sets import CaseSet
from periolens.teaching.summary import Marked, marked


@dataclass(eq=False)
class Folder:
    """A set, with the lecturer's key and the students' results. `at` is the case in view."""

    case_set: CaseSet
    changes: dict[tuple[int, int], tuple[str, ...]] = field(default_factory=dict)
    results: list[Results] = field(default_factory=list)
    at: int = 0

    @property
    def title(self) -> str:
        cases = self.case_set.cases
        number = f"{len(cases)} case{'s' * (len(cases) > 1)}"
        return f"Set {self.case_set.code}: {number}, {cases[0].task.title.lower()}"

    @property
    def questions(self) -> list[Question]:
        return self.case_set.keyed(self.changes)[self.at]

    @property
    def students(self) -> list[Marked]:
        return marked(self.case_set, self.changes, self.results)

    def turn(self, by: int) -> None:
        self.at = (self.at + by) % len(self.case_set.cases)


@dataclass(eq=False)
class Desk:
    folders: dict[str, Folder] = field(default_factory=dict)
    open: Folder | None = None
    is_presenting: bool = False

    def file(self, read: TeachingFile) -> Folder:
        folder = self.folders.setdefault(read.case_set.code, Folder(read.case_set))
        folder.changes.update(read.key or {})
        if read.results is not None:
            folder.results.append(read.results)
        return folder

    def present(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting


def case_arrows(folder: Folder) -> None:
    st.button("Previous", on_click=folder.turn, args=(-1,), icon=":material/arrow_back:")
    st.button("Next", on_click=folder.turn, args=(1,), icon=":material/arrow_forward:")


def offer_presenting(desk: Desk, place: str) -> None:
    key = f"lecturer:present:{place}"
    st.button("Present", key, on_click=desk.present, args=(True,), icon=":material/tv:")
