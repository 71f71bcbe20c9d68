"""What the browser sends of a chart. Nothing in it is trusted."""

from dataclasses import dataclass
from typing import Any

from periolens.errors import InputError
from periolens.records.entries import Editor

MAX_COUNT = 2**31 - 1
MAX_LABEL_LENGTH = 1000


@dataclass(frozen=True)
class Draft:
    """An editor's chart after `step` changes. Its `values` are yet to be decoded."""

    editor: Editor
    visit_id: str
    step: int
    label: str
    values: Any

    @classmethod
    def read(cls, sent: Any) -> "Draft":
        if not isinstance(sent, dict):
            raise _unreadable()
        return cls(
            Editor(_identifier(sent.get("token") or ""), _count(sent.get("base", 0))),
            _identifier(sent.get("visit") or ""),
            _count(sent.get("step", 0)),
            str(sent.get("label", "")).encode(errors="replace").decode()[:MAX_LABEL_LENGTH],
            sent.get("values"),
        )


def _identifier(value: Any) -> str:
    if isinstance(value, str) and len(value) in (0, 32) and set(value) <= set("0123456789abcdef"):
        return value
    raise _unreadable()


def _count(value: Any) -> int:
    if type(value) is int and 0 <= value <= MAX_COUNT:
        return value
    raise _unreadable()


def _unreadable() -> InputError:
    return InputError("The browser sent a chart that could not be read. Reload the page.")
