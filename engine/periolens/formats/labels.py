"""SPSS and Stata columns of exams whose labels, and not their codes, hold the values."""

import re

from periolens.formats.grid import Column, Grid
from periolens.formats.header import Header
from periolens.formats.names import STATUS_FIELDS
from periolens.formats.values import is_blank, measurement, word

_GRADE = re.compile(r"(?i)^\s*(grade|class|score)\s*")
_NOT_RECORDED = re.compile(
    r"missing|unknown|refused|don.?t know|not (recorded|measured|assessed|examined|applicable)"
)
_BAND = re.compile(r"\d ?(-|–|to) ?\d")
_VALUE_OF = {
    **dict.fromkeys(("patient", "date", "site"), re.compile(".")),
    **dict.fromkeys(("age", "cigarettes_per_day", "hba1c", "bone_loss", "pd", "rec", "cal"), _BAND),
    "tooth": re.compile(r"(?i)^[ul][rl][1-8]$"),
}
"""Besides numbers, the labels which show that a field's codes only count its levels."""


def use_labels(grid: Grid, header: Header) -> None:
    """A factor of R or pandas, or Stata's `encode`, stores the depths 3, 5, 7 as 1, 2, 3."""
    for own, column in grid.columns.items():
        if not column.labels:
            continue
        if found := header.meanings.get(own):
            column = column if found.field in STATUS_FIELDS else _blanked(column)
            grid.columns[own] = _decoded(column, found.field)
        elif not all(text in column.labels or is_blank(text) for text in column.texts):
            grid.columns[own] = _blanked(column)


def _blanked(column: Column) -> Column:
    codes = [code for code, it in column.labels.items() if _NOT_RECORDED.fullmatch(word(it))]
    texts = ["" if text in codes else text for text in column.texts]
    return Column(column.codes, texts, column.labels)


def _decoded(column: Column, field: str) -> Column:
    labels = {code: _GRADE.sub("", label) for code, label in column.labels.items()}
    # Grade 2 may be labelled "1 mm", and two patients may have one name.
    if (field in ("mobility", "furcation") and "mm" in "".join(labels.values())) or (
        field == "patient" and len(set(labels.values())) < len(labels)
    ):
        return column
    pattern = _VALUE_OF.get(field)
    if any(
        measurement(label) not in (None, measurement(code)) or (pattern and pattern.search(label))
        for code, label in labels.items()
    ):
        return Column(column.codes, [labels.get(text, text) for text in column.texts])
    return column
