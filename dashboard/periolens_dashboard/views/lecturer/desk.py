"""What the lecturer has at hand. It lives in the browser tab's session, and nowhere else."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from periolens.plurals import counted
from periolens.teaching.files import Results, TeachingFile
from periolens.teaching.questions import Question
from periolens.teaching.sets import CaseSet, KeyChanges
from periolens.teaching.summary import Marked, marked

MAKING, KEY, RESULTS = "Make a set", "Cases and key", "Results"


@dataclass(eq=False)
class Folder:
    """A set, with the lecturer's key and the students' results. `at` is the case in view."""

    case_set: CaseSet
    changes: dict[tuple[int, int], tuple[str, ...]] = field(default_factory=dict)
    results: list[Results] = field(default_factory=list)
    at: int = 0
    dropped_key: KeyChanges = field(default_factory=dict)

    @property
    def title(self) -> str:
        cases = self.case_set.cases
        number = counted(len(cases), "case")
        return f"Set {self.case_set.code}: {number}, {cases[0].task.title.lower()}"

    @property
    def questions(self) -> list[Question]:
        return self.case_set.keyed(self.changes)[self.at]

    @property
    def students(self) -> list[Marked]:
        return marked(self.case_set, self.changes, self.results)

    def take_key(self, key: KeyChanges) -> None:
        """It replaces the key dropped before, and joins the changes made on the page."""
        made_here = self.changes.items() - self.dropped_key.items()
        self.changes, self.dropped_key = dict(made_here) | dict(key), key

    def turn(self, by: int) -> None:
        self.at = (self.at + by) % len(self.case_set.cases)


@dataclass(eq=False)
class Desk:
    """`tab` is where presenting began, and returns to."""

    folders: dict[str, Folder] = field(default_factory=dict)
    open: Folder | None = None
    is_presenting: bool = False
    tab: str = MAKING

    def file(self, read: TeachingFile) -> Folder:
        folder = self.folders.setdefault(read.case_set.code, Folder(read.case_set))
        if read.key is not None:
            folder.take_key(read.key)
        if read.results is not None:
            folder.results.append(read.results)
        return folder

    def hand_out(self, case_set: CaseSet) -> None:
        self.open = self.file(TeachingFile(case_set))
        self.open.case_set = case_set  # The same cases may be here with the other feedback.

    def present(self, tab: str, folder: Folder, at: int) -> None:
        self.tab, folder.at, self.is_presenting = tab, at, True

    def stop_presenting(self) -> None:
        self.is_presenting = False


def case_arrows(folder: Folder) -> None:
    st.button("Previous", on_click=folder.turn, args=(-1,), icon=":material/arrow_back:")
    st.button("Next", on_click=folder.turn, args=(1,), icon=":material/arrow_forward:")


def offer_presenting(desk: Desk, folder: Folder, tab: str, at: int | None = None) -> None:
    """A button for the case `at`, or else for the one in view."""
    label = "Present" if at is None else f"Present case {at + 1}"
    present = partial(desk.present, tab, folder, folder.at if at is None else at)
    st.button(label, f"lecturer:present:{tab}:{at}", on_click=present, icon=":material/tv:")
