"""One upload of exams: its tables, the answers given so far, and what they read as."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any

import pandas as pd

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.exams import exams_of, read_grids
from periolens.formats.grid import Grid
from periolens.formats.mapping import column_survey
from periolens.formats.options import Options, QuestionError, is_mapping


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
    def of(cls, key: str, files: Sequence[IO[bytes]], progress: Any) -> "Reading":
        mapping = next(filter(is_mapping, files), None)
        tables = [file for file in files if file is not mapping]
        return cls(key, read_grids(tables, progress), Options.of(mapping))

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
