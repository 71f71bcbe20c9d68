"""A CSV column's raw cells as codes. Most of the time to read a cohort goes here."""

from typing import Any

import numpy as np
import pyarrow.compute as pc

from periolens.formats.grid import Part

_FREE = np.uint32(1)  # No text has this key.


def coded(cells: Any) -> Part:
    """From an Arrow array of bytes that has no nulls and is not a slice."""
    return _short_cells(cells) or _any_cells(cells)


def _any_cells(cells: Any) -> Part:
    """A patient or a date is on many rows running, so only the first of each run is looked up."""
    differs = pc.not_equal(cells[1:], cells[:-1]).to_numpy(zero_copy_only=False)
    firsts = np.flatnonzero(np.concatenate([[True], differs]))
    encoded = cells.take(firsts).dictionary_encode()
    codes = np.repeat(encoded.indices.to_numpy(), np.diff(firsts, append=len(cells)))
    return Part(codes, [raw.decode() for raw in encoded.dictionary.to_pylist()])


def _short_cells(cells: Any) -> Part | None:
    """Cells of up to four bytes, as nearly all readings are, coded in half the time.

    Each is taken as one integer and hashed to a slot. None if they are longer, or two share a slot.
    """
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.uint32, len(cells) + 1)
    lengths = starts[1:] - starts[:-1]
    if lengths.max() > 4:
        return None
    padded = data.to_pybytes() + bytes(4)
    keys = np.ndarray(len(padded) - 3, "<u4", padded, strides=1).take(starts[:-1])
    keys <<= 32 - 8 * lengths  # This shifts out the bytes of the following cells.
    slots = (keys * np.uint32(0x9E3779B1) >> 18).astype(np.intp)
    table = np.full(1 << 14, _FREE)
    table[slots] = keys
    if (table.take(slots) != keys).any():
        return None
    used = np.flatnonzero(table != _FREE)
    code_of_slot = np.zeros(len(table), dtype=np.uint16)
    code_of_slot[used] = np.arange(len(used))
    texts = [key.to_bytes(4, "little").lstrip(b"\0").decode() for key in table[used].tolist()]
    return Part(code_of_slot.take(slots), texts)
