"""What the browser sends of a chart. Nothing in it is trusted."""

from dataclasses import dataclass
from typing import Any

from periolens.errors import InputError
from periolens.records.entries import Editor

MAX_COUNT = 2**31 - 1
MAX_LABEL_LENGTH = 1000
MAX_LOSS_MM = 20.0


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


def read_additions(sent: Any) -> dict[str, Any]:
    """The additions to a chart that is in no record, which its tab keeps over a reload."""
    if isinstance(sent, dict) and all(_is_addition(*each) for each in sent.items()):
        return sent
    raise _unreadable()


def _is_addition(name: str, value: Any) -> bool:
    match name, value:
        case "discounted_teeth", _:
            return isinstance(value, list) and all(
                type(tooth) is int and 1 <= tooth <= 32 for tooth in value
            )
        case _, None:
            return True
        case "override", {"reason": str(reason)}:
            from periolens.assessment.diagnosis import checked_override

            parts = {part: value[part] for part in value if part != "reason"}
            return bool(checked_override(parts, reason) == value)
        case "loss_in_5_years_mm", int() | float():
            return bool(0 <= value <= MAX_LOSS_MM)
    return name != "override" and isinstance(value, bool)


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
