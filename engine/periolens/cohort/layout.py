"""A finished table, which the page, the report and the terminal each draw in their own way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from periolens.clinical.dentition import ratio
from periolens.stats.survey import Design, association, means

BLANK = "–"
_SPARSE = "†"
_UNDETERMINED = "undetermined"


@dataclass(frozen=True)
class Row:
    """`paper` holds the paper's figure for each cell. A row without cells is a heading."""

    label: str
    cells: Sequence[str] = ()
    paper: Sequence[str] = ()
    p_value: str = ""


@dataclass(frozen=True)
class Table:
    """All text is plain. `paper` names the cohort that the paper's figures are from.

    `lead` is to be read before the numbers, and `notes` after them.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    paper: str = ""
    corner: str = ""
    lead: str = ""

    @property
    def has_tests(self) -> bool:
        return any(row.p_value for row in self.rows)

    @property
    def footnotes(self) -> list[str]:
        is_sparse = any(_SPARSE in row.p_value for row in self.rows)
        sparse = f"{_SPARSE} Many expected counts are under 5, so this p-value is rough."
        return [*self.notes, *[sparse] * is_sparse]

    def lines(self) -> list[list[str]]:
        """The header and the rows as one grid, with the paper's figures in rows of their own."""
        blank = [""] * len(self.columns)
        lines = [[self.corner, *self.columns, "p"]]
        for row in self.rows:
            lines.append([row.label, *(row.cells or blank), row.p_value])
            if row.paper:
                lines.append([f"  paper: {self.paper}", *row.paper, ""])
        return lines if self.has_tests else [line[:-1] for line in lines]


def numbers(values: Iterable[float], form: str, unit: str = "") -> list[str]:
    return [BLANK if np.isnan(value) else f"{value:{form}}{unit}" for value in values]


def counts_with_shares(counts: np.ndarray, shares: np.ndarray, se: Any = np.nan) -> list[str]:
    return [
        BLANK if np.isnan(share) else f"{count:,.0f} ({share:.1%}{_error(100 * error)})"
        for count, share, error in zip(*np.broadcast_arrays(counts, shares, se), strict=True)
    ]


def crossed_rows(titles: Sequence[str], counts: np.ndarray) -> list[Row]:
    """Counts with their share of the row. A bare 0 lets the filled cells stand out."""
    shares = ratio(counts, counts.sum(axis=1, keepdims=True))
    return [
        Row(title, np.where(n > 0, counts_with_shares(n, share), "0").tolist())
        for title, n, share in zip(titles, counts, shares, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Columns:
    """Exams sorted into a table's columns, by codes that are -1 for an exam in none of them.

    With `pooled`, a last column holds all that are in any.
    """

    codes: np.ndarray
    n: int
    design: Design
    pooled: bool = True

    @property
    def test_note(self) -> str:
        if self.design.is_simple:
            return "Means are ± one standard error. Tests: Pearson's chi-square and one-way ANOVA."
        return (
            "± is one design-based standard error. "
            "Tests: Rao–Scott F for shares, adjusted Wald F for means."
        )

    def counts(self, is_counted: np.ndarray | bool = True) -> np.ndarray:
        counts = np.bincount(self.codes[is_counted & (self.codes >= 0)], minlength=self.n)
        return np.append(counts, counts.sum()) if self.pooled else counts

    def size_row(self, paper: Sequence[str] = ()) -> Row:
        return Row("Exams", numbers(self.counts(), ",d"), paper)

    def mean_rows(self, label: str, values: np.ndarray, paper: Sequence[str] = ()) -> list[Row]:
        mean, se, p_value = self._means(values)
        if np.isnan(mean).all():
            return [Row(label, ["not recorded"] * len(mean), paper)]
        places = _decimals(float(np.nanmax(abs(mean))))
        texts = zip(numbers(mean, f",.{places}f"), se, strict=True)
        cells = [f"{text}{_error(error, places)}" for text, error in texts]
        row = Row(label, cells, paper, _p_text(p_value))
        return [row, *self._blanks("  not recorded", np.isnan(values))]

    def share_rows(
        self,
        label: str,
        codes: np.ndarray,
        levels: Mapping[str, Sequence[str]],
        blank: str = "not recorded",
    ) -> list[Row]:
        """`levels` gives each code's name, and the paper's figures for it."""
        test = association(codes, self.codes, self.design)
        rows = [Row(label, p_value=_p_text(test.p_value) + _SPARSE * test.is_sparse)]
        for code, (level, paper) in enumerate(levels.items()):
            share, se, _ = self._means(np.where(codes < 0, np.nan, codes == code))
            errors = np.nan if self.design.is_simple else se
            cells = counts_with_shares(self.counts(codes == code), share, errors)
            rows.append(Row(f"  {level}", cells, paper))
        return rows + self._blanks(f"  {blank}", codes < 0)

    def category_rows(
        self, label: str, codes: np.ndarray, levels: Mapping[str, Sequence[str]]
    ) -> list[Row]:
        """`share_rows` with the undetermined in the denominator.

        Part of an exam can prove disease but not its absence, so without them all would look ill.
        """
        is_open = codes[self.codes >= 0] < 0
        if is_open.any() and not is_open.all():
            codes, levels = np.where(codes < 0, len(levels), codes), {**levels, _UNDETERMINED: ()}
        return self.share_rows(label, codes, levels, _UNDETERMINED)

    def _blanks(self, label: str, is_blank: np.ndarray) -> list[Row]:
        counts = self.counts(is_blank)
        return [Row(label, numbers(counts, ",d"))] if counts.any() else []

    def _means(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        found = [means(values, self.codes, self.n, self.design)]
        if self.pooled:
            found.append(means(values, np.minimum(self.codes, 0), 1, self.design))
        mean, se = np.hstack([[each.mean, each.se] for each in found])
        return mean, se, found[0].p_value


def _decimals(largest: float) -> int:
    """One, or as many as show two digits of the largest number."""
    return max(1, 1 - int(np.floor(np.log10(largest)))) if largest > 1e-9 else 1


def _error(error: float, places: int = 1) -> str:
    if not error > 1e-9:
        return ""
    return f" ± {error:,.{places if round(error, places) else places + 1}f}"


def _p_text(p_value: float) -> str:
    if np.isnan(p_value):
        return BLANK
    return "<0.0001" if p_value < 1e-4 else f"{p_value:.{4 if p_value < 0.01 else 3}f}"
