"""CSV and its relatives, read in blocks on all cores."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from periolens.errors import InputError
from periolens.formats.coding import coded
from periolens.formats.grid import Grid, Part, build_grid, check_shape, parts_of_rows
from periolens.formats.layout import find_header, find_separator, first_rows
from periolens.formats.sources import File, Stream
from periolens.formats.threads import map_blocks
from periolens.formats.values import measurement, trimmed
from periolens.progress import Progress

BLOCK_BYTES = 1 << 22
_FORMULA_GUARD = re.compile(r"'+[=+\-@\t\r]")
_CACHE_BYTES = 1 << 18


class _RowError(Exception):
    """A row that cannot be cut into cells. Its arguments are its place in the block, and why."""


def read_delimited(file: File, progress: Progress) -> Grid:
    with file.open() as stream:
        blocks = _blocks(file.name, stream)
        try:
            separator, header, n_above, body = _top(file.name, next(blocks, b""))
            check_shape(file.name, 0, len(header))

            def body_blocks() -> Iterator[bytes]:
                yield body
                for block in blocks:
                    progress(stream.share_done, "Reading")
                    yield block

            batches = _batches(file.name, body_blocks(), separator, len(header), n_above + 1)
            grid = build_grid(file.name, list(map(_unguarded, header)), batches, n_above + 1)
        except UnicodeDecodeError as error:
            raise _not_text(file.name) from error
        except csv.Error as error:
            raise _open_quote(file.name) from error
    for name, column in grid.columns.items():
        grid.columns[name] = replace(column, texts=list(map(_unguarded, column.texts)))
    grid.decimal_mark = "," if separator == ";" else None
    return grid


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not UTF-8 text. In Excel, use Save As and choose 'CSV UTF-8' or 'Excel "
        "Workbook'; in other programs, choose the encoding UTF-8. A file that is not CSV needs "
        "its own extension, such as .xlsx."
    )


def _open_quote(name: str) -> InputError:
    return InputError(
        f"{name} has a cell or row that does not end. Look for a quotation mark that is not "
        "closed, or check that this is a table."
    )


def _unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA_GUARD.match(text) else text


def _blocks(name: str, stream: Stream) -> Iterator[bytes]:
    """Whole rows: a block ends at a line end that is not between quotation marks."""
    rest = b""
    while len(data := stream.read(BLOCK_BYTES)) == BLOCK_BYTES:
        data = rest + data
        end = _last_row_end(data)
        if not end:
            raise _open_quote(name)
        yield data[:end]
        rest = data[end:]
    yield rest + data


def _last_row_end(data: bytes) -> int:
    line_end = b"\n" if b"\n" in data else b"\r"
    last = end = data.rfind(line_end) + 1
    n_quotes = _count_quotes(data) - data.count(b'"', end)
    while n_quotes % 2 and end:
        earlier = data.rfind(line_end, 0, end - 1) + 1
        n_quotes -= data.count(b'"', earlier, end)
        end = earlier
        if last - end > csv.field_size_limit():  # No cell is so long: the mark was an inch sign.
            return last
    return end


def _count_quotes(data: bytes) -> int:
    """Unlike `bytes.count`, NumPy lets the other threads work meanwhile."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"'))) if b'"' in data else 0


def _top(name: str, block: bytes) -> tuple[str, list[str], int, bytes]:
    """The separator, the header, the number of rows down to it, and the rest of the block."""
    block = block.removeprefix(codecs.BOM_UTF8)
    if "\0" in block.decode():
        raise _not_text(name)
    lines = io.TextIOWrapper(io.BytesIO(block), "utf-8", newline="")
    separator = find_separator(lines)
    place = find_header(first_rows(lines, separator))
    if place is None:
        raise InputError(f"{name} is empty. It needs a row of column names with rows below it.")
    lines.seek(0)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    header = [next(reader) for _ in range(place + 1)][-1]
    return separator, header, place + 1, lines.read().encode()


def _batches(
    name: str, blocks: Iterator[bytes], separator: str, width: int, row: int
) -> Iterator[list[Part]]:
    parse = partial(_parse, separator=separator, width=width)
    try:
        for batch in map_blocks(parse, filter(None, blocks)):
            row += len(batch[0].codes)
            yield batch
    except _RowError as error:
        place, why = error.args
        raise InputError(f"{name}, row {row + place}: {why}") from None


def _parse(block: bytes, separator: str, width: int) -> list[Part]:
    n_quotes = _count_quotes(block)
    has_quotes = n_quotes > 0
    if n_quotes % 2 or (has_quotes and b" " in block and f'{separator} "'.encode() in block):
        return _parse_uneven(block, separator, width)
    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_CACHE_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.binary())),
        )
    except pa.ArrowInvalid:
        return _parse_uneven(block, separator, width)
    return [coded(column.combine_chunks()) for column in table.columns]


def _parse_uneven(block: bytes, separator: str, width: int) -> list[Part]:
    """Rows as they are typed by hand, which Arrow refuses: without their empty last cells, say."""
    lines = io.StringIO(block.decode() + "\n\0", newline="")
    *rows, last = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    if last != ["\0"]:
        raise _RowError(len(rows), "a quotation mark is not closed. Close or remove it.")
    if block.endswith(b"\n"):
        rows.pop()
    short = [row for row in rows if 0 < len(row) < width]
    ends_are_cut = len(short) > 1 and all(trimmed(row[-1]) for row in rows if len(row) > 1)
    for place, row in enumerate(rows):
        # A short row that ends in a number may have lost a cell anywhere, which shifts the rest.
        may_be_shifted = (
            1 < len(row) < width and not ends_are_cut and measurement(row[-1]) is not None
        )
        if may_be_shifted or any(map(trimmed, row[width:])):
            raise _RowError(
                place,
                f"it has {len(row)} cells under {width} column names. Give it a cell for each "
                f"column, and put quotation marks around text that holds {separator!r}.",
            )
    return parts_of_rows([(row + [""] * width)[:width] for row in rows], width)
