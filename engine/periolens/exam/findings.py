"""What can be recorded about a tooth, with its shape, its limits and its tooth table columns."""

from dataclasses import dataclass

from periolens.exam.teeth import CHART, ENTRANCES, SITES

_PARTS = {"site": SITES, "entrance": ENTRANCES, "tooth": ()}


@dataclass(frozen=True)
class Finding:
    """One array of `Exams`. A finding with `levels` holds each level's position in them."""

    name: str
    label: str
    column: str
    parts: tuple[str, ...]
    levels: tuple[str, ...]
    lowest: float
    highest: float

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape for one exam."""
        return (32, len(self.parts)) if self.parts else (32,)

    @property
    def columns(self) -> list[str]:
        return [f"{self.column}_{part}" for part in self.parts] or [self.column]


FINDINGS = {
    name: Finding(
        name=name,
        label=entry["label"],
        column=entry["column"],
        parts=_PARTS[entry["per"]],
        levels=tuple(entry.get("levels", ())),
        lowest=entry.get("min", 0),
        highest=entry["max"] if "max" in entry else len(entry["levels"]) - 1,
    )
    for name, entry in CHART["findings"].items()
}
