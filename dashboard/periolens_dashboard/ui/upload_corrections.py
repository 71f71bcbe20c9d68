"""A corrected file takes the place of the faulty one, which stays in the uploader's list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from streamlit.runtime.uploaded_file_manager import UploadedFile


@dataclass
class Corrections:
    """Only a refused file is replaced, and by one of its name: others may be another clinic's."""

    _seen: set[str] = field(default_factory=set)
    _refused: list[UploadedFile] = field(default_factory=list)
    _pairs: list[tuple[UploadedFile, UploadedFile]] = field(default_factory=list)

    def in_use(self, files: Sequence[UploadedFile]) -> list[UploadedFile]:
        """Those that nothing replaces. Removing a correction brings back the file before it."""
        listed = {file.file_id for file in files}
        self._pairs = [pair for pair in self._pairs if {it.file_id for it in pair} <= listed]
        for new in files:
            if new.file_id not in self._seen and (old := self._corrected_by(new, listed)):
                self._pairs.append((old, new))
        self._seen = listed
        replaced = {old.file_id for old, _ in self._pairs}
        return [file for file in files if file.file_id not in replaced]

    def note_faults(self, files: list[UploadedFile], bad: Iterable[str], is_refused: bool) -> None:
        """`bad` names the tables with bad rows; a workbook's begin with the workbook's name."""
        tables = set(bad)
        with_bad_rows = [it for it in files if any(t.startswith(it.name) for t in tables)]
        self._refused = files if is_refused and not tables else with_bad_rows

    def notices(self) -> list[str]:
        return [
            f"{new.name} replaces the earlier {old.name}, which is no longer read."
            for old, new in self._pairs
        ]

    def _corrected_by(self, new: UploadedFile, listed: set[str]) -> UploadedFile | None:
        free = listed - {old.file_id for old, _ in self._pairs}
        named = [old for old in self._refused if old.file_id in free and _name(old) == _name(new)]
        return named[0] if len(named) == 1 else None


def _name(file: UploadedFile) -> str:
    """Without the number that a copy is given, as in "exams (1).csv"."""
    return re.sub(r" \(\d+\)(?=\.)", "", file.name)
