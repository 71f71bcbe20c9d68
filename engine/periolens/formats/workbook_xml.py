"""What a workbook's XML says and calamine does not: its size, and formulas with no result."""

import io
import re
import zipfile

from periolens.errors import InputError
from periolens.formats.sources import MAX_BYTES_READ_WHOLE, check_size

MAX_SHEET_CELLS = 100_000_000
_HEAD_BYTES = 1 << 18
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]*><f\b[^<]*(?:</f>)?(?:<v>([^<]*))?')


def check_workbook_size(name: str, data: bytes) -> None:
    """A sheet is read whole, out to its farthest cell, so its size is checked first."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    unpacked = sum(entry.file_size for entry in archive.infolist())
    check_size(name, packed=len(data), unpacked=unpacked)
    if unpacked > MAX_BYTES_READ_WHOLE:
        raise InputError(f"{name} unpacks to over the limit of 2 GB. Save it as CSV.")
    for sheet in (entry for entry in archive.namelist() if entry.startswith("xl/worksheets/")):
        with archive.open(sheet) as xml:
            corner = re.search(r'<dimension ref="\w+:([A-Z]+)(\d+)"', str(xml.read(4096)))
        if corner and _column_number(corner[1]) * int(corner[2]) > MAX_SHEET_CELLS:
            raise InputError(
                f"{name} has a sheet that reaches cell {corner[1]}{corner[2]}, over the limit "
                f"of {MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
            )


def uncalculated(data: bytes, sheet_number: int) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula of a sheet that was never calculated.

    XlsxWriter stores 0 for every result and openpyxl nothing. Both ask Excel to calculate on
    opening, and number the sheets in order. Formulas fill columns, so the first rows show them.
    """
    try:
        archive, sheet = zipfile.ZipFile(io.BytesIO(data)), f"xl/worksheets/sheet{sheet_number}.xml"
        with archive.open(sheet) as xml:
            has_formulas = b"</f>" in xml.read(_HEAD_BYTES)
        if not (has_formulas and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")):
            return []
    except (zipfile.BadZipFile, KeyError):  # Another kind of workbook.
        return []
    cells = _FORMULA.findall(archive.read(sheet))
    if any(result not in (b"", b"0") for *_, result in cells):
        return []
    return [(int(row) - 1, _column_number(letters.decode()) - 1) for letters, row, _ in cells]


def _column_number(letters: str) -> int:
    return int(sum(26**i * (ord(letter) - 64) for i, letter in enumerate(letters[::-1])))
