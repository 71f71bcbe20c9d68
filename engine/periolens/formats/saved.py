"""What users save as JSON, marked with its kind and the version of its layout."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from periolens.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class SavedFormat:
    """`what` and `remedy` tell a user which file was wanted, and how to get one."""

    mark: str
    version: int
    what: str
    remedy: str
    most_bytes: int

    def write(self, content: dict[str, Any], indent: int | None = 1) -> str:
        marked = {"format": self.mark, "version": self.version} | content
        return json.dumps(marked, indent=indent, allow_nan=False)

    def bytes_of(self, path: str | Path) -> bytes:
        """No more of a file than `read` needs in order to read or refuse it."""
        with Path(path).open("rb") as file:
            return file.read(self.most_bytes + 1)

    def read(self, text: str | bytes, name: str, build: Callable[[dict[str, Any]], T]) -> T:
        """What `build` makes of the content. It refuses damaged content with `require`."""
        try:
            require(len(text) <= self.most_bytes, f"over {self.most_bytes:,} bytes")
            content = json.loads(text)
            require(
                isinstance(content, dict) and content.get("format") == self.mark, "no format mark"
            )
            if content["version"] == self.version:
                return build(content)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
            OverflowError,
        ) as error:
            why = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{name} is not {self.what} saved by Periolens, or is damaged ({why}). "
                f"{self.remedy}"
            ) from error
        raise InputError(
            f"{name} has format version {content['version']}. Update Periolens to read it."
        )


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
