"""A corrected file takes the place of the faulty one, which stays in the uploader's list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from streamlit.runtime.uploaded_file_manager import UploadedFile

from periolens.errors import InputError
from periolens.formats.exams import read_grids


@dataclass
class Corrections:
    """A file that was read without fault is never replaced: two clinics' may share a name."""

    _seen: set[str] = field(default_factory=set)
    _refused: list[UploadedFile] = field(default_factory=list)
    _with_bad_rows: list[UploadedFile] = field(default_factory=list)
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
        self._with_bad_rows = [it for it in files if any(t.startswith(it.name) for t in tables)]
        self._refused = files if is_refused and not tables else self._with_bad_rows

    def notices(self) -> list[str]:
        return [
            f"{new.name} replaces the earlier {old.name}, which is no longer read."
            for old, new in self._pairs
        ]

    def _corrected_by(self, new: UploadedFile, listed: set[str]) -> UploadedFile | None:
        """The refused file of the same name, or else one with bad rows and the same columns."""
        free = listed - {old.file_id for old, _ in self._pairs}
        named = [old for old in self._refused if old.file_id in free and old.name == new.name]
        faulty = [old for old in self._with_bad_rows if old.file_id in free]
        alike = named or [old for old in faulty if _columns(old) == _columns(new)]
        return alike[0] if len(alike) == 1 else None


def _columns(file: UploadedFile) -> list[list[str]]:
    try:
        return [list(grid.columns) for grid in read_grids([file])]
    except InputError:
        return []
