"""One upload of exams: its tables, the answers given so far, and what they read as."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any

import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.exams import exams_of, read_grids
from periolens.formats.grid import Grid
from periolens.formats.mapping import column_survey, suggested_columns
from periolens.formats.options import Options, QuestionError, is_mapping
from periolens.formats.problems import BadRowsError


@dataclass
class Reading:
    """`key` changes with the files, so that one file's answers are never taken for another's."""

    key: str
    grids: list[Grid]
    options: Options
    asked: dict[str, QuestionError] = field(default_factory=dict)
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)
    survey: pd.DataFrame = field(default_factory=pd.DataFrame)
    _read_with: Options | None = None
    _outcome: Exams | InputError | None = None

    @classmethod
    def of(
        cls, key: str, files: Sequence[IO[bytes]], progress: Any, earlier: "Reading | None"
    ) -> "Reading":
        """Tables that correct the `earlier` ones keep their answers, but leave nothing out."""
        mapping = next(filter(is_mapping, files), None)
        tables = [file for file in files if file is not mapping]
        grids = read_grids(tables, progress)
        is_alike = earlier and _headers(earlier.grids) == _headers(grids)
        if earlier and is_alike and earlier.faulty_tables() and not mapping:
            return cls(key, grids, replace(earlier.options, skip_bad=False), earlier.asked)
        return cls(key, grids, Options.of(mapping))

    @property
    def suggested(self) -> dict[str, str]:
        return suggested_columns(self.survey)

    def faulty_tables(self) -> list[str]:
        """The names of those that were refused for their bad rows."""
        error = self._outcome
        return list(error.rows["file"].unique()) if isinstance(error, BadRowsError) else []

    def answer(self, **answers: Any) -> None:
        self.options = replace(self.options, **answers)

    def outcome(self) -> Exams | InputError:
        if self._outcome is None or self._read_with != self.options:
            self.survey = column_survey(self.grids, self.options.columns)
            self._outcome, self._read_with = self._read(), self.options
        return self._outcome

    def _read(self) -> Exams | InputError:
        copies = [replace(grid, columns=dict(grid.columns)) for grid in self.grids]
        self.asked = {name: it for name, it in self.asked.items() if getattr(self.options, name)}
        try:
            read = exams_of(copies, self.options)
        except QuestionError as question:
            self.asked[question.option] = question
            return question
        except InputError as error:
            return error
        self.asked |= {question.option: question for question in read.assumed}
        self.left_out = read.bad_rows
        return read.whole()


def _headers(grids: list[Grid]) -> list[list[str]]:
    return sorted(list(grid.columns) for grid in grids)
