"""A table of any format as codes into each column's distinct texts.

A column of depths has some twenty distinct texts, however long it is. So a cell takes one byte,
and each spelling is understood and checked once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from periolens.errors import InputError
from periolens.formats.columns import squashed
from periolens.formats.values import trimmed

MAX_ROWS = 200_000_000
MAX_COLUMNS = 10_000


@dataclass(frozen=True)
class Column:
    """Row `i` holds `texts[codes[i]]`. `labels` are SPSS's or Stata's words for some texts."""

    codes: np.ndarray
    texts: list[str]
    labels: dict[str, str] = field(default_factory=dict)

    def filled(self) -> np.ndarray:
        return np.array([bool(trimmed(text)) for text in self.texts], dtype=bool).take(self.codes)

    def at(self, rows: np.ndarray) -> "Column":
        """Some rows, without the texts that only the others had."""
        codes = self.codes[rows]
        is_used = np.zeros(len(self.texts), dtype=bool)
        is_used[codes] = True
        if is_used.all():
            return Column(codes, self.texts, self.labels)
        texts = [text for text, used in zip(self.texts, is_used, strict=True) if used]
        return Column((is_used.cumsum() - 1).astype(codes.dtype)[codes], texts, self.labels)


@dataclass(eq=False)
class Grid:
    """`rows` are the numbers that the user's own program shows beside the rows.

    A table `is_incidental` if it came in a folder or workbook with others, and may be anything.
    So its `repeated_names` and stray rows are refused only once it is used, by `check_layout`.
    """

    name: str
    columns: dict[str, Column]
    rows: np.ndarray
    decimal_mark: str | None = None
    is_incidental: bool = False
    repeated_names: Sequence[str] = ()
    is_sheet: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def require_rows(self) -> None:
        if not len(self):
            raise InputError(
                f"{self.name} has no rows below its column names. Check that it was saved whole."
            )

    def find(self, name: str) -> str | None:
        """A column's name as the file spells it."""
        return next((own for own in self.columns if squashed(own) == squashed(name)), None)


@dataclass(frozen=True)
class Part:
    """Some rows of one column, with codes of their own."""

    codes: np.ndarray
    texts: list[str]

    @classmethod
    def of(cls, values: Any) -> "Part":
        """From an Arrow array of any type."""
        if isinstance(values, pa.ChunkedArray):
            values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
        if pa.types.is_dictionary(values.type):  # It may list levels that no row has.
            values = values.dictionary_decode()
        if isinstance(values.type, pa.BaseExtensionType) or pa.types.is_nested(values.type):
            # pandas's periods and intervals, and lists: Arrow cannot spell them.
            values = pa.array(values.to_pandas().map(str, na_action="ignore").astype("str"))
        if pa.types.is_null(values.type):
            values = values.cast(pa.string())
        encoded = values.dictionary_encode()
        texts, codes = _as_text(encoded.dictionary), encoded.indices
        if codes.null_count:
            codes = codes.cast(pa.int32()).fill_null(len(texts))
            texts.append("")
        return cls(codes.to_numpy(), texts)


def _as_text(values: Any) -> list[str]:
    if pa.types.is_timestamp(values.type):
        return [str(moment).removesuffix(" 00:00:00") for moment in values.to_pylist()]
    texts = [text or "" for text in values.cast(pa.string()).to_pylist()]
    if pa.types.is_floating(values.type):  # SPSS and SAS hold a long patient number as a float.
        return [
            f"{float(text):.0f}" if "e+" in text and float(text) % 1 == 0 else text
            for text in texts
        ]
    return texts


class _GrowingColumn:
    """Parts joined as they come, in one buffer, so that a long file is never held twice."""

    def __init__(self) -> None:
        self._code_of: dict[str, int] = {}
        self._buffer = bytearray()
        self._dtype: np.dtype[Any] = np.dtype(np.uint8)

    def add(self, part: Part) -> None:
        known = self._code_of
        recoded = [known.setdefault(text, len(known)) for text in part.texts]
        # One code more than the texts need is kept free, for cells that the file does not have.
        if (dtype := np.min_scalar_type(len(known))) != self._dtype:
            self._buffer = bytearray(np.frombuffer(self._buffer, self._dtype).astype(dtype).data)
            self._dtype = dtype
        self._buffer += np.array(recoded, dtype=dtype).take(part.codes).data

    def finish(self) -> Column:
        return Column(np.frombuffer(self._buffer, self._dtype), list(self._code_of))


def parts_of_rows(rows: Sequence[Sequence[str]], width: int) -> list[Part]:
    columns = zip(*rows, strict=True) if rows else [()] * width
    return [Part.of(pa.array(cells, pa.string())) for cells in columns]


def check_shape(name: str, n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS:
        raise InputError(
            f"{name} is over the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. "
            "Split it, or leave out what is not needed."
        )


def build_grid(
    name: str, header: Sequence[str], batches: Iterable[list[Part]], first_row: int
) -> Grid:
    """Join batches of rows. Empty rows, nameless empty columns and repeats of the header go."""
    check_shape(name, 0, len(header))
    growing = [_GrowingColumn() for _ in header]
    n_rows = 0
    for batch in batches:
        n_rows += len(batch[0].codes)
        check_shape(name, n_rows, len(header))
        for column, part in zip(growing, batch, strict=True):
            column.add(part)
    headings = [" ".join(trimmed(heading).split()) for heading in header]
    columns = _named(headings, [growing.pop(0).finish() for _ in header])
    rows = np.arange(first_row, first_row + n_rows, dtype=np.int32)
    if len(idle := _idle_rows(columns, n_rows)):
        kept = np.ones(n_rows, dtype=bool)
        kept[idle] = False
        rows = rows[kept]
        for own in columns:
            columns[own] = columns[own].at(kept)
    repeated = [heading for heading, count in Counter(headings).items() if heading and count > 1]
    return Grid(name, columns, rows, repeated_names=repeated)


def _named(headings: Sequence[str], columns: list[Column]) -> dict[str, Column]:
    named: dict[str, Column] = {}
    for place, (heading, column) in enumerate(zip(headings, columns, strict=True), start=1):
        if heading or (column.filled().any() and not (not named and _counts_rows(column))):
            named[heading or f"column {place}"] = column
    return named


def _counts_rows(column: Column) -> bool:
    """Whether this is the column of row numbers that R and pandas write without a name."""
    filled = column.filled().sum()
    texts = [text for text in map(trimmed, column.texts) if text]
    return len(texts) == filled and all(text.isdecimal() for text in texts)


def _idle_rows(columns: dict[str, Column], n_rows: int) -> np.ndarray:
    """Rows that are empty, or that repeat the header, as where two files were pasted together."""
    idle = []
    for repeats_header in (False, True)[: len(columns)]:
        rows: Any = slice(None)
        for name, column in sorted(columns.items(), key=lambda entry: len(entry[1].texts)):
            wanted = name if repeats_header else ""
            hits = np.array([trimmed(text) == wanted for text in column.texts], dtype=bool)
            if not hits.any():
                break
            found = hits[column.codes[rows]]
            rows = np.flatnonzero(found) if isinstance(rows, slice) else rows[found]
            if not len(rows):
                break
        else:
            idle.append(rows)
    return np.concatenate([np.arange(0 if columns else n_rows), *idle])
