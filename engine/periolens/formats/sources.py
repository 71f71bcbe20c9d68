"""The files behind a path, a folder, an upload or an archive, and the limits on their size."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from periolens.errors import InputError

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
"""A path, or an open file whose `name` tells its format."""

TEXT = (".csv", ".tsv", ".txt", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
STATISTICS = (".xpt", ".sas7bdat", ".sav", ".zsav", ".dta")
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SUFFIXES = (*TEXT, *WORKBOOKS, *PARQUET, *STATISTICS, ".json", ".zip", *_UNPACKERS)

MAX_BYTES = 16 * 10**9
MAX_BYTES_READ_WHOLE = 2 * 10**9
ANY_ARCHIVE_MAY_HOLD = 200 * 10**6
MAX_PACKING = 100

UNPACKING_ERRORS = (
    *(EOFError, OSError, RuntimeError, OverflowError, UnicodeError),
    *(lzma.LZMAError, zlib.error, zipfile.BadZipFile),
)
"""What a damaged or locked archive raises."""


@dataclass(frozen=True)
class File:
    """`size` is that of the bytes that `open_raw` gives, which may be compressed."""

    name: str
    size: int
    open_raw: Callable[[], IO[bytes]]
    named_by_user: bool = True

    @property
    def suffix(self) -> str:
        """The format: `.csv` for `a.csv.gz` too."""
        path = PurePath(self.name.lower())
        return PurePath(path.stem).suffix if path.suffix in _UNPACKERS else path.suffix

    @contextmanager
    def open(self) -> Iterator["Stream"]:
        """The unpacked bytes, from the start."""
        unpack = _UNPACKERS.get(PurePath(self.name.lower()).suffix)
        if unpack:
            # A first look, without parsing, refuses a hugely packed file within a second.
            with self.open_raw() as raw:
                ahead = Stream(self, raw, unpack(raw))
                while ahead.read(1 << 20) and ahead.n_bytes > MAX_PACKING * raw.tell():
                    pass
        with self.open_raw() as raw:
            yield Stream(self, raw, unpack(raw) if unpack else raw)

    def read(self) -> bytes:
        """All of the unpacked bytes, for a format that cannot be read in parts."""
        with self.open() as stream:
            if self.size <= MAX_BYTES_READ_WHOLE:
                data = b"".join(iter(partial(stream.read, 1 << 24), b""))
                if len(data) <= MAX_BYTES_READ_WHOLE:
                    return data
        raise InputError(f"{self.name} is over the limit of 2 GB. Save it as CSV or Parquet.")


class Stream:
    """Unpacked bytes, counted against the limits."""

    def __init__(self, file: File, raw: IO[bytes], unpacked: IO[bytes]) -> None:
        self._file, self._raw, self._unpacked = file, raw, unpacked
        self.n_bytes = 0

    def read(self, size: int) -> bytes:
        try:
            data = self._unpacked.read(size)
        except UNPACKING_ERRORS as error:
            raise damaged(self._file.name, error) from error
        self.n_bytes += len(data)
        check_size(self._file.name, packed=self._raw.tell(), unpacked=self.n_bytes)
        return data

    @property
    def share_done(self) -> float:
        return self._raw.tell() / max(self._file.size, 1)


def damaged(name: str, error: BaseException) -> InputError:
    return InputError(
        f"{name} is damaged, locked with a password, or not what its extension says "
        f"({str(error)[:120].rstrip('.')}). Save or export it again."
    )


def check_size(name: str, *, packed: int, unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise InputError(f"{name} is over the limit of 16 GB. Split it into several files.")
    if unpacked > max(ANY_ARCHIVE_MAY_HOLD, MAX_PACKING * packed):
        raise InputError(
            f"{name} unpacks to over 200 MB and over {MAX_PACKING} times its own size, which is "
            "past the limit for a compressed file. If it is real data, give it unpacked."
        )


def files_of(source: Source) -> list[File]:
    """One file, or the tables in a folder or a zip archive."""
    if not isinstance(source, str | os.PathLike):
        if source.seekable():
            source.seek(0)
        data = source.read()
        data = data.encode() if isinstance(data, str) else data
        return _unzipped(_in_memory(str(getattr(source, "name", "The file")), data))
    path = Path(source)
    if path.is_dir():
        inside = [entry for entry in sorted(path.iterdir()) if entry.is_file()]
        files = [_on_disk(entry, named_by_user=False) for entry in inside if _is_table(entry)]
        return _some(str(path), [member for file in files for member in _unzipped(file)])
    if not path.exists():
        raise InputError(f"{path}: there is no such file. Check its name and folder.")
    return _unzipped(_on_disk(path) if path.is_file() else _in_memory(str(path), path.read_bytes()))


def _on_disk(path: Path, *, named_by_user: bool = True) -> File:
    size = path.stat().st_size
    check_size(str(path), packed=size, unpacked=size)
    return File(str(path), size, lambda: path.open("rb"), named_by_user)


def _in_memory(name: str, data: bytes) -> File:
    return File(name, len(data), lambda: io.BytesIO(data))


def _is_table(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$"))


def _some(name: str, files: list[File]) -> list[File]:
    if not files:
        raise InputError(f"{name} holds no CSV, Excel, Parquet, SPSS, Stata or SAS file.")
    return files


def _unzipped(file: File) -> list[File]:
    if file.suffix != ".zip":
        return [file]
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    except UNPACKING_ERRORS as error:
        raise damaged(file.name, error) from error
    members = [entry for entry in archive.infolist() if _is_table(PurePath(entry.filename))]
    check_size(file.name, packed=file.size, unpacked=sum(entry.file_size for entry in members))

    def open_member(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(entry)
        except UNPACKING_ERRORS as error:
            raise damaged(file.name, error) from error

    alone = file.named_by_user and len(members) == 1
    files = [
        File(f"{file.name}/{entry.filename}", entry.file_size, partial(open_member, entry), alone)
        for entry in members
    ]
    return _some(file.name, files)
