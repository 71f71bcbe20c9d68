"""Bad rows, gathered so that the user hears of all of them at once."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.grid import Grid
from periolens.formats.options import QuestionError

MAX_LISTED = 100_000
_IN_MESSAGE = 10


class BadRowsError(InputError):
    """`rows` lists each fault's `file`, `row`, `column` and `problem`, with the remedy.

    `codes` are impossible values, such as 99, that may stand for "not recorded".
    """

    rows: pd.DataFrame
    count: int
    codes: list[str]


class Problems:
    """The faults found so far, and what the user should know although it is no fault."""

    def __init__(self) -> None:
        self.count = 0
        self.n_left_out = 0
        self.notices: list[str] = []
        self.assumed: list[QuestionError] = []
        self.suspected_codes: set[str] = set()
        self._listed: list[tuple[str, int, str, str]] = []
        self._is_bad: dict[Grid, np.ndarray] = {}

    def add(
        self,
        grid: Grid,
        rows: np.ndarray,
        column: str | Callable[[int], str],
        problem: str | Callable[[int], str],
    ) -> None:
        """Faults at some positions in a grid. A callable gets the fault's place in `rows`."""
        if not len(rows):
            return
        self.count += len(rows)
        self.is_bad(grid)[rows] = True
        for place, row in enumerate(rows[: MAX_LISTED - len(self._listed)].tolist()):
            name, text = (it if isinstance(it, str) else it(place) for it in (column, problem))
            self._listed.append((grid.name, int(grid.rows[row]), name, text))

    def assume(self, question: QuestionError) -> None:
        """A question that has a usual answer, which was taken."""
        self.assumed.append(question)
        self.notices.append(str(question))

    def is_bad(self, grid: Grid) -> np.ndarray:
        """Which of a grid's rows have a fault."""
        if grid not in self._is_bad:
            self._is_bad[grid] = np.zeros(len(grid), dtype=bool)
        return self._is_bad[grid]

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self._listed, columns=["file", "row", "column", "problem"])
        return frame.sort_values(["file", "row"], kind="stable", ignore_index=True)

    def error(self) -> BadRowsError:
        rows = self.to_frame()
        lines = [
            f"{file}, row {row}, column {column}: {problem}"
            for file, row, column, problem in rows.head(_IN_MESSAGE).itertuples(index=False)
        ]
        if self.count > _IN_MESSAGE:
            lines.append(f"... and {self.count - _IN_MESSAGE:,} more.")
        codes = sorted(self.suspected_codes)
        if codes:
            lines.append(
                f'If {" or ".join(codes)} means "not recorded", '
                f"say so with --missing-codes={','.join(codes)}."
            )
        if self.count > 1:
            lines.append(
                "--bad-rows FILE saves this list; --skip-bad leaves out the exams that are on it."
            )
        error = BadRowsError("\n".join(lines))
        error.rows, error.count, error.codes = rows, self.count, codes
        return error
