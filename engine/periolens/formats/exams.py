"""The one way in for exams, whatever their format and layout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats import nhanes
from periolens.formats.binary import frame_grid
from periolens.formats.grid import Grid
from periolens.formats.options import Options
from periolens.formats.sources import Source, files_of
from periolens.formats.tables import grids_of
from periolens.progress import Progress, part, silent


@dataclass(frozen=True)
class ExamBlocks:
    """Exams that have been read and checked, and are held at a byte a reading until asked for."""

    parts: Sequence[Exams]
    notices: tuple[str, ...]

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def blocks(self, size: int = 2048) -> Iterator[Exams]:
        for exams in self.parts:
            for start in range(0, len(exams), size):
                yield replace(exams[start : start + size], notices=self.notices)

    def whole(self) -> Exams:
        return replace(Exams.concat([exams[:] for exams in self.parts]), notices=self.notices)


def read_exams(
    *sources: Source | pd.DataFrame,
    numbering: str | None = None,
    blank_teeth: str | None = None,
    trust: str | Sequence[str] | None = None,
    dates: str | None = None,
    margin: str | None = None,
    missing_codes: str | Sequence[float | str] | None = None,
    columns: Mapping[str, str] | None = None,
    mapping: Source | None = None,
    skip_bad: bool = False,
    progress: Progress = silent,
) -> Exams:
    """Read tooth, site or wide tables, NHANES or Open Dental, from files, folders or DataFrames.

    The options say what a file cannot (see `Options`); `mapping` is a file of saved ones. What the
    user should know of the reading is in the result's `notices`.

    Raises
    ------
    InputError
        A `QuestionError` names an option that is needed; a `BadRowsError` lists the bad rows.
    """
    options = Options.of(
        mapping,
        numbering=numbering,
        blank_teeth=blank_teeth,
        trust=trust,
        dates=dates,
        margin=margin,
        missing_codes=missing_codes,
        columns=columns,
        skip_bad=skip_bad,
    )
    return read_exam_blocks(sources, options, progress).whole()


def read_exam_blocks(
    sources: Sequence[Source | pd.DataFrame], options: Options, progress: Progress = silent
) -> ExamBlocks:
    """As `read_exams`, for more exams than fit in memory as arrays."""
    grids = [g for s in sources for f in files_of(s) for g in grids_of(f)]
    exams = nhanes.nhanes_exams(grids, options)
    return ExamBlocks([exams], exams.notices)
