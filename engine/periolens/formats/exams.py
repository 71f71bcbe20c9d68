"""The one way in for exams, whatever their format and layout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.exam.exams import IDENTITY
from periolens.formats.binary import frame_grid
from periolens.formats.exam_table import table_exams
from periolens.formats.grid import Grid
from periolens.formats.header import ColumnsError, read_header
from periolens.formats.nhanes import is_nhanes, nhanes_exams
from periolens.formats.open_dental import open_dental_exams
from periolens.formats.open_dental_tables import is_open_dental
from periolens.formats.options import Options, QuestionError
from periolens.formats.packed import PackedExams
from periolens.formats.problems import Problems, counted
from periolens.formats.sources import Source, files_of
from periolens.formats.tables import grids_of, no_table
from periolens.progress import Progress, part, silent


@dataclass(frozen=True)
class ExamBlocks:
    """Exams that have been read and checked, and are held at a byte a reading until asked for.

    `bad_rows` are those of the exams that the user chose to leave out. `assumed` are questions
    whose usual answer was taken; the notices say so too.
    """

    parts: Sequence[Exams | PackedExams]
    notices: tuple[str, ...]
    bad_rows: pd.DataFrame
    assumed: Sequence[QuestionError]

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
    probed_missing: str | None = None,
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
        probed_missing=probed_missing,
        missing_codes=missing_codes,
        columns=columns,
        skip_bad=skip_bad,
    )
    return read_exam_blocks(sources, options, progress).whole()


def read_exam_blocks(
    sources: Sequence[Source | pd.DataFrame], options: Options, progress: Progress = silent
) -> ExamBlocks:
    """As `read_exams`, for more exams than fit in memory as arrays."""
    grids = read_grids(sources, part(progress, 0, 0.85))
    progress(0.85, "Checking")
    return exams_of(grids, options)


def read_grids(sources: Sequence[Source | pd.DataFrame], progress: Progress = silent) -> list[Grid]:
    """Every table in the sources. A folder's or a workbook's are marked as maybe not exams."""
    if not sources:
        raise InputError("Give a file of exams.")
    grids = [frame_grid("The table", it) for it in sources if isinstance(it, pd.DataFrame)]
    files = [file for it in sources if not isinstance(it, pd.DataFrame) for file in files_of(it)]
    for done, file in enumerate(files):
        found = grids_of(file, part(progress, done / len(files), (done + 1) / len(files)))
        # An empty JSON array is the API's last page.
        if not found and file.named_by_user and (file.suffix != ".json" or len(files) == 1):
            raise no_table(file.name)
        for grid in found:
            grid.is_incidental = len(found) > 1 or not file.named_by_user
        grids += found
    return grids


def exams_of(grids: Sequence[Grid], options: Options) -> ExamBlocks:
    """The exams in some tables. This uses the grids up; pass copies to read them again."""
    problems = Problems()
    try:
        parts = list(_parts(grids, options, problems))
    except QuestionError:
        # A bad row may be the very reason for the question.
        if problems.count and not options.skip_bad:
            raise problems.error() from None
        raise
    parts = [exams for exams in parts if len(exams)]
    if problems.count and not (options.skip_bad and parts):
        raise problems.error()
    if not parts:
        raise InputError("These files hold no exam with any reading. Check what was exported.")
    if problems.count:
        problems.notices.append(
            f"Left out {counted(problems.n_left_out, 'exam')}, with "
            f"{counted(problems.count, 'fault')}; read {sum(map(len, parts)):,}."
        )
    if len(parts) > 1 and (n_twice := _count_repeats(parts)):
        problems.notices.append(
            f"The files repeat {counted(n_twice, 'exam')}, by patient, date and visit. All count."
        )
    return ExamBlocks(
        parts, tuple(dict.fromkeys(problems.notices)), problems.to_frame(), problems.assumed
    )


def _count_repeats(parts: Sequence[Exams | PackedExams]) -> int:
    keys = pd.concat([exams.info.reindex(columns=list(IDENTITY)) for exams in parts]).astype("str")
    return int(keys.dropna(subset="patient").duplicated().sum())


def _parts(
    grids: Sequence[Grid], options: Options, problems: Problems
) -> Iterator[Exams | PackedExams]:
    survey = [grid for grid in grids if is_nhanes(grid)]
    practice = [grid for grid in grids if is_open_dental(grid)]
    unknown = {}
    for grid in [grid for grid in grids if grid not in survey + practice]:
        try:
            header = read_header(grid, options)
        except ColumnsError as error:
            unknown[grid.name] = error
            if not grid.is_incidental or len(unknown) == len(grids):
                raise next(iter(unknown.values())) if grid.is_incidental else error from None
            continue
        yield table_exams(grid, header, options, problems)
    if unknown:
        problems.notices.append(f"Not read, having no columns of exams: {'; '.join(unknown)}.")
    if survey:
        exams = nhanes_exams(survey, options)
        problems.notices += exams.notices
        yield exams
    if practice:
        yield open_dental_exams(practice, options, problems)
