"""Which layout a table of exams has, and what each of its columns is for."""

from dataclasses import dataclass
from typing import Literal

from periolens.errors import InputError
from periolens.exam.exams import IDENTITY
from periolens.formats.columns import squashed
from periolens.formats.grid import Grid
from periolens.formats.names import (
    OF_EXAM,
    OF_TOOTH,
    PARTS,
    SITE_SPELLINGS,
    Meaning,
    lacks_site,
    mapped,
    meaning,
    suggestions,
)
from periolens.formats.options import Options

Layout = Literal["tooth", "site", "wide"]
_CERTAIN = {
    "patient": ("patientid", "subjectid", "participantid", "seqn"),
    "date": ("examdate", "visitdate"),
    "tooth": ("toothnumber", "toothno"),
}
MAPPING_HINT = "or map them: `periolens mapping FILE -o mapping.json`, then --mapping mapping.json"


class ColumnsError(InputError):
    """The columns are not those of exams, as they are named. A mapping may mend that."""


class NoExamsError(ColumnsError):
    """No column holds findings. Among several tables, such a one is passed over."""


@dataclass(frozen=True)
class Header:
    """`meanings` and `others`, the covariates, go by the file's own column names."""

    layout: Layout
    meanings: dict[str, Meaning]
    others: list[str]
    notices: list[str]

    def column(self, field: str) -> str | None:
        return next((own for own, it in self.meanings.items() if it == Meaning(field)), None)

    @property
    def identity(self) -> dict[str, str]:
        return {field: own for field in IDENTITY if (own := self.column(field))}

    @property
    def of_teeth(self) -> dict[str, Meaning]:
        return {own: it for own, it in self.meanings.items() if it.field in (*OF_TOOTH, *PARTS)}


def read_header(grid: Grid, options: Options) -> Header:
    names = mapped(grid.columns, options.columns)
    found = {own: it for own, name in names.items() if (it := meaning(name))}
    notices = []
    is_wide = Meaning("tooth") not in found.values() and any(it.tooth for it in found.values())
    for field, spellings in _CERTAIN.items():
        certain = (*spellings, "id") if is_wide and field == "patient" else spellings
        matches = [own for own, name in names.items() if squashed(name) in certain]
        if len(matches) == 1 and Meaning(field) not in found.values():
            found[matches[0]] = Meaning(field)
            notices.append(f"{grid.name}: the column {matches[0]} was read as {field}.")
    layout = _layout(grid, found)
    meanings = {own: it for own, it in found.items() if fits(it, layout)}
    others = [own for own in names if own not in meanings]
    header = Header(layout, meanings, others, notices)
    _check(grid, header, suggestions(str(found.get(own, name)) for own, name in names.items()))
    if siteless := [own for own in others if lacks_site(names[own])]:
        notices.append(
            f"{grid.name}: {', '.join(siteless[:6])} did not count in the scores. Readings need "
            "a site, in the column's name (pd_mb) or in a column called site."
        )
    return header


def _layout(grid: Grid, found: dict[str, Meaning]) -> Layout:
    if Meaning("tooth") not in found.values():
        return "wide"
    # In a tooth table, a column called site may be the clinic.
    sites = [grid.columns[own] for own, it in found.items() if it.field == "site"]
    names_sites = any(it.part and it.field != "furcation" for it in found.values())
    has_readings = any(it.field in PARTS and it.field not in OF_TOOTH for it in found.values())
    lists_sites = any(squashed(text) in SITE_SPELLINGS for site in sites for text in site.texts)
    return "site" if sites and not names_sites and (has_readings or lists_sites) else "tooth"


def fits(found: Meaning, layout: Layout) -> bool:
    if found.field in (*OF_EXAM, "tooth", "site"):
        return found.field != "site" or layout == "site"
    has_place = bool(found.part) or found.field in OF_TOOTH or layout == "site"
    return has_place and bool(found.tooth) == (layout == "wide")


def _check(grid: Grid, header: Header, suggested: dict[str, str]) -> None:
    hints = ", ".join(f"{theirs} as {ours}" for theirs, ours in list(suggested.items())[:8])
    hints += " and so on" if len(suggested) > 8 else ""
    if not any(it.field != "note" for it in header.of_teeth.values()):
        lacks = "no column called tooth" if header.layout == "wide" else "no column of findings"
        listed = ", ".join(list(grid.columns)[:12]) + (" ..." if len(grid.columns) > 12 else "")
        raise NoExamsError(
            f"{grid.name} has {lacks}; its columns are {listed}. Exams need tooth, and status or "
            "findings such as pd_mb; or columns such as PD_16_MB. "
            + (f"It may mean {hints}. " if hints else "")
            + f"Rename the columns, {MAPPING_HINT}."
        )
    first: dict[Meaning, str] = {}
    for own, found in header.meanings.items():
        if first.setdefault(found, own) != own:
            raise ColumnsError(
                f"{grid.name}: the columns {first[found]} and {own} both hold {found}. "
                "Rename or remove one."
            )
    if hints:
        header.notices.append(
            f"{grid.name}: some columns have names that Periolens does not know, and did not "
            f"count in the scores. To read {hints}, rename them, {MAPPING_HINT}."
        )
