"""The argument and options that every command which reads exams shares.

Put `@reads_exams` on a command whose first parameter is `files: ExamFiles`. The command line then
takes FILE... and the reading options, and the command calls `files.read()` or `files.map()`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from periolens.progress import Progress, part, silent
from periolens_cli.options import check_output
from periolens_cli.output import notice, progress_bar

if TYPE_CHECKING:
    from periolens.exam import Exams
    from periolens.formats.exams import ExamBlocks
    from periolens.formats.options import Options

Result = TypeVar("Result")

_BLOCK_SIZE = 8192


def _option(metavar: str | None, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Reading the files")


@dataclass(frozen=True)
class ExamFiles:
    """The files on the command line, with what the user said about them."""

    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Tooth, site or wide tables, NHANES or Open Dental tables, or a folder of them.",
        ),
    ]
    numbering: Annotated[
        str | None, _option("SYSTEM", "universal or fdi, where the tooth numbers fit both.")
    ] = None
    blank_teeth: Annotated[
        str | None,
        _option("STATUS", "missing or unexamined: a tooth with no status and no findings."),
    ] = None
    trust: Annotated[
        str | None, _option("A,B", "Which two of pd, rec and cal to keep where the three disagree.")
    ] = None
    dates: Annotated[str | None, _option("ORDER", "day-first or month-first.")] = None
    margin: Annotated[
        str | None,
        _option("SIGN", "recession-positive or recession-negative, for columns called margin."),
    ] = None
    probed_missing: Annotated[
        str | None,
        _option("STATUS", "implant or present: Open Dental teeth marked missing, yet probed."),
    ] = None
    missing_codes: Annotated[
        str | None, _option("CODES", "Numbers that mean not recorded, such as 99,999.")
    ] = None
    mapping: Annotated[
        Path | None, _option("FILE", "Saved column names and answers; see `periolens mapping`.")
    ] = None
    skip_bad: Annotated[
        bool, _option(None, "Leave out, and count, exams that have a bad row.", "--skip-bad")
    ] = False
    bad_rows: Annotated[Path | None, _option("FILE", "Write the list of bad rows here.")] = None

    def read(self) -> "Exams":
        """All of the exams at once. Notices are printed."""
        with progress_bar() as progress:
            return self.open(progress).whole()

    def map(self, work: Callable[["Exams"], Result], progress: Progress) -> Iterator[Result]:
        """`work` on the exams in order, a few at a time, so that a million fit in memory.

        Everything is checked before the first block. `progress` covers the reading and the loop.
        """
        exams = self.open(part(progress, 0, 0.6))
        done = 0
        for count, result in exams.map(lambda block: (len(block), work(block)), _BLOCK_SIZE):
            yield result
            done += count
            progress(0.6 + 0.4 * done / len(exams), f"{done:,} of {len(exams):,} exams")

    def open(self, progress: Progress = silent) -> "ExamBlocks":
        """The exams, read and checked. Notices are printed, and bad rows written if asked for."""
        from periolens.formats.exams import read_exam_blocks
        from periolens.formats.problems import BadRowsError
        from periolens.formats.write import check_table_path, write_table

        check_table_path(self.bad_rows)
        check_output(self.bad_rows, *self._inputs())
        try:
            exams = read_exam_blocks(self.paths, self.options(), progress)
        except BadRowsError as error:
            if self.bad_rows:
                write_table(error.rows, self.bad_rows)
            raise
        if self.bad_rows:
            write_table(exams.bad_rows, self.bad_rows)
        for text in exams.notices:
            notice(text)
        return exams

    def protect(self, output: Path | None, *others: Path | None) -> None:
        """Refuse an output that would replace one of these files, or the command's `others`."""
        check_output(output, *self._inputs(), self.bad_rows, *others)

    def _inputs(self) -> list[Path | None]:
        inside = [entry for path in self.paths if path.is_dir() for entry in path.iterdir()]
        return [*self.paths, *inside, self.mapping]

    def options(self) -> "Options":
        from periolens.formats.options import Options

        answers = {name: value for name, value in vars(self).items() if name != "paths"}
        del answers["bad_rows"]
        return Options.of(**answers)


def reads_exams(run: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, an `ExamFiles`, by FILE... and the reading options."""
    paths, *shared = signature(ExamFiles).parameters.values()
    _, *own = signature(run, eval_str=True).parameters.values()

    @wraps(run)
    def command(**given: Any) -> None:
        files = ExamFiles(**{entry.name: given.pop(entry.name) for entry in (paths, *shared)})
        run(files, **given)

    every = [entry.replace(kind=Parameter.KEYWORD_ONLY) for entry in (paths, *own, *shared)]
    vars(command)["__signature__"] = signature(run).replace(parameters=every)
    command.__annotations__ = {entry.name: entry.annotation for entry in every}
    return command
