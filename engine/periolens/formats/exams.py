"""The one way in for exams, whatever their format and layout."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.binary import frame_grid
from periolens.formats.exam_table import table_exams
from periolens.formats.grid import Grid
from periolens.formats.header import NoExamsError, read_header
from periolens.formats.layout import check_layout
from periolens.formats.nhanes import nhanes_exams, nhanes_tables
from periolens.formats.open_dental import open_dental_exams
from periolens.formats.open_dental_tables import is_open_dental
from periolens.formats.options import Options, QuestionError
from periolens.formats.problems import Problems
from periolens.formats.several import Part, told_apart
from periolens.formats.sources import Source, files_of
from periolens.formats.tables import grids_of, no_table
from periolens.formats.threads import Result, map_blocks
from periolens.plurals import counted
from periolens.progress import Progress, part, silent


@dataclass(frozen=True)
class ExamBlocks:
    """Exams that have been read and checked, and are held at a byte a reading until asked for.

    `bad_rows` are those of the exams that the user chose to leave out. `assumed` are questions
    whose usual answer was taken; the notices say so too.
    """

    parts: Sequence[Part]
    notices: tuple[str, ...]
    bad_rows: pd.DataFrame
    assumed: Sequence[QuestionError]

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def blocks(self, size: int = 2048) -> Iterator[Exams]:
        """Every block has the same columns of `info`, so that their tables fit one header."""
        return (unpack() for unpack in self._unpackers(size))

    def map(self, work: Callable[[Exams], Result], size: int = 2048) -> Iterator[Result]:
        """`work` on each of the `blocks`, on all cores. Each is unpacked where it is worked on."""
        return map_blocks(lambda unpack: work(unpack()), self._unpackers(size))

    def _unpackers(self, size: int) -> Iterator[Callable[[], Exams]]:
        columns = pd.concat([exams.info[:0] for exams in self.parts]).columns

        def unpack(exams: Part, start: int) -> Exams:
            block = exams[start : start + size]
            return replace(block, info=block.info.reindex(columns=columns), notices=self.notices)

        for exams in self.parts:
            for start in range(0, len(exams), size):
                yield partial(unpack, exams, start)

    def whole(self) -> Exams:
        return replace(Exams.concat([exams[:] for exams in self.parts]), notices=self.notices)


def read_exams(
    *sources: Source | pd.DataFrame | list[Source | pd.DataFrame],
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
    every = [each for it in sources for each in (it if isinstance(it, list) else [it])]
    return read_exam_blocks(every, options, progress).whole()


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
        found = list(_parts(grids, options, problems))
    except QuestionError:
        # A bad row may be the very reason for the question.
        if problems.count and not options.skip_bad:
            raise problems.error() from None
        raise
    parts = told_apart([(name, exams) for name, exams in found if len(exams)], problems)
    if problems.count and not (options.skip_bad and parts):
        raise problems.error()
    if not parts:
        raise InputError("These files hold no exam with any reading. Check what was exported.")
    if problems.count:
        problems.notices.append(
            f"Left out {counted(problems.n_left_out, 'exam')}, with "
            f"{counted(problems.count, 'fault')}; read {sum(map(len, parts)):,}."
        )
    return ExamBlocks(
        parts, tuple(dict.fromkeys(problems.notices)), problems.to_frame(), problems.assumed
    )


def _parts(
    grids: Sequence[Grid], options: Options, problems: Problems
) -> Iterator[tuple[str, Part]]:
    survey = nhanes_tables(grids)
    practice = [grid for grid in grids if is_open_dental(grid)]
    for grid in survey + practice:
        check_layout(grid)
    unknown = {}
    for grid in [grid for grid in grids if grid not in survey + practice]:
        try:
            header = read_header(grid, options)
        except NoExamsError as error:
            unknown[grid] = error
            if grid.is_incidental and len(unknown) < len(grids):
                continue
            check_layout(culprit := next(iter(unknown)) if grid.is_incidental else grid)
            raise unknown[culprit] from None
        check_layout(grid)
        yield grid.name, table_exams(grid, header, options, problems)
    if unknown:
        names = "; ".join(grid.name for grid in unknown)
        problems.notices.append(f"Not read, having no columns of exams: {names}.")
    if survey:
        exams = nhanes_exams(survey, options)
        problems.notices += exams.notices
        yield "NHANES", exams
    if practice:
        yield "Open Dental", open_dental_exams(practice, options, problems)
