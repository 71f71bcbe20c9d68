"""The printed chart: both arches with their rows of readings, and the patient's simple picture."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from periolens.exam import Exams, Status
from periolens.exam.sites import highest
from periolens.exam.teeth import (
    ENTRANCES,
    LOWER_ARCH,
    PALETTE,
    UPPER_ARCH,
    Numbering,
    tooth_name,
)
from periolens.report import drawing
from periolens.report.drawing import (
    CELL,
    FAINT,
    GREY,
    INK,
    LABEL_WIDTH,
    STRIP_HEIGHT,
    WIDTH,
    centre,
    element,
    text,
)

KEY = (
    "The patient's right is on the left. Depths of 4-5 mm are shaded, and of 6 mm and more black. "
    "Thick line: gum margin, dashed where recession was not measured. Rules are 3 mm apart. "
    "Drop: bleeding. Ring: pus. Square: plaque. Triangle: calculus. Speck: checked, none. "
    "Blank: not recorded. Brackets: assumed. Grey crown: crowned or artificial."
)
_ROW = 3.0
_SITE = CELL / 3
_SHADE = "#d4d4d4"
# From the top down, as on the screen: the tongue sides face each other.
_UPPER_SIDES = (("b", "Buccal", -1), ("l", "Palatal", 1))
_LOWER_SIDES = (("l", "Lingual", -1), ("b", "Buccal", 1))
_STATUS_WORDS = {status: status.name.lower() for status in Status} | {
    Status.PRESENT: "",
    Status.UNEXAMINED: "not seen",
}
# The shapes of the screen. The ring's inner circle runs the other way, which leaves it hollow.
_MARKS = {
    "bop": "m0 -1l.55 .8a.68 .68 0 1 1 -1.1 0z",
    "sup": "m-.8 0a.8 .8 0 1 0 1.6 0a.8 .8 0 1 0 -1.6 0"
    "m.35 0a.45 .45 0 1 1 .9 0a.45 .45 0 1 1 -.9 0",
    "plaque": "m-.65 -.65h1.3v1.3h-1.3z",
    "calculus": "m0 -.8l.8 1.5h-1.6z",
}
SiteCell = Callable[[float, float, int, int], str]
"""Draws, at x and y, what a tooth has at a site."""


def chart_svg(exam: Exams, numbering: Numbering, more_rows: Mapping[str, Sequence[str]]) -> str:
    """`more_rows` map a label to a text for each of the 32 teeth."""
    tooth_rows = {
        label: row for label, row in (_tooth_rows(exam) | dict(more_rows)).items() if any(row)
    }
    site_rows = _site_rows(exam)
    parts: list[str] = []
    top = 0.0
    for arch in (UPPER_ARCH, LOWER_ARCH):
        start, sides = top, _UPPER_SIDES if arch is UPPER_ARCH else _LOWER_SIDES
        parts += _numbers(arch, numbering, top)
        top += _ROW + 0.6
        for label, row in tooth_rows.items():
            cells = [text(centre(c), top + _ROW / 2, row[t], 2.2) for c, t in enumerate(arch)]
            parts += [_label(label, top), *cells]
            top += _ROW
        for side, name, apex in sides:
            rows_top = top if apex < 0 else top + STRIP_HEIGHT
            strip_top = top + len(site_rows) * _ROW if apex < 0 else top
            parts += _side(arch, side, list(site_rows.items())[::apex], rows_top)
            parts += drawing.strip(exam, arch, side, strip_top, apex)
            parts.append(_side_name(name, strip_top))
            top += len(site_rows) * _ROW + STRIP_HEIGHT
        parts += _frame(start, top)
        top += 2
    return drawing.svg(parts, top - 1.8)


def patient_svg(exam: Exams, numbering: Numbering) -> str:
    """Each tooth shaded by its deepest pocket, which is written beside it."""
    deepest, parts = highest(exam.pd_mm[0]), []
    for arch, apex in ((UPPER_ARCH, -1), (LOWER_ARCH, 1)):
        cej = 26 + apex * (drawing.CROWN_HEIGHT + 0.6)
        depth_y, name_y = (cej + apex * (drawing.ROOT_HEIGHT + gap) for gap in (2.5, 7))
        parts.append(text(0, depth_y, "Deepest, mm", 2.8, text_anchor="start", fill=GREY))
        parts.append(text(0, name_y, "Tooth", 2.8, text_anchor="start", fill=GREY))
        for column, tooth in enumerate(arch):
            depth, x = deepest[tooth], centre(column)
            fill = "#8f2a00" if depth >= 6 else "#f2c14e" if depth >= 4 else "#fff"
            parts.append(drawing.tooth(exam, tooth, column, cej, apex, fill))
            parts.append(text(x, depth_y, _number(depth), 3.4, font_weight="bold"))
            parts.append(text(x, name_y, tooth_name(tooth, numbering), 2.8, fill=GREY))
    return drawing.svg(parts, 52)


def _number(value: float) -> str:
    return "" if np.isnan(value) else f"{round(float(value), 1) + 0:g}"


def _reading(x: float, y: float, words: str, size: float = 2.4, **style: object) -> str:
    """Set small enough for its site: 10.5, in white, would lose its 1 beside the black box."""
    ems = sum(0.56 if character.isdigit() else 0.33 for character in words)
    return text(x, y, words, min(size, (_SITE - 0.5) / max(ems, 1)), **style)


def _tooth_rows(exam: Exams) -> dict[str, Sequence[str]]:
    by_entrance = [
        " ".join(f"{name.upper()}{n:g}" for name, n in zip(ENTRANCES, grades, strict=True) if n > 0)
        for grades in exam.furcation[0]
    ]
    furcations = zip(by_entrance, exam.highest_furcation[0], strict=True)
    numbers = {
        "Mobility": exam.mobility,
        "Gingival index": exam.gi,
        "Plaque index": exam.tooth_plaque,
        "Bone loss, %": exam.bone_loss_pct,
    }
    return {
        "Status": [
            _STATUS_WORDS[Status(status)] or "abutment" * bool(abutment > 0)
            for status, abutment in zip(exam.status[0], exam.abutment[0], strict=True)
        ],
        "Furcation": [entrances or _number(grade) for entrances, grade in furcations],
        **{label: [_number(value) for value in values[0]] for label, values in numbers.items()},
    }


def _site_rows(exam: Exams) -> dict[str, SiteCell]:
    """From the drawing outwards. A finding that was not recorded has no row."""

    def depth(x: float, y: float, tooth: int, site: int) -> str:
        value = exam.pd_mm[0, tooth, site]
        if not value >= 4:
            return _reading(x, y, _number(value))
        width, height = _SITE - 0.3, _ROW - 0.3
        back, front = (INK, "#fff") if value >= 6 else (_SHADE, INK)
        box = element(
            "rect", x=x - width / 2, y=y - height / 2, width=width, height=height, fill=back
        )
        number = _reading(x, y, _number(value), fill=front, font_weight="bold")
        return box + number

    def length(values: np.ndarray) -> SiteCell:
        def cell(x: float, y: float, tooth: int, site: int) -> str:
            number = _number(values[0, tooth, site])
            is_assumed = number and exam.rec_assumed[0, tooth, site] == 1
            return _reading(x, y, f"({number})" if is_assumed else number, 2.1, fill="#333")

        return cell

    rows: dict[str, SiteCell] = {"Depth": depth}
    for label, name in (("Recession", "rec_mm"), ("Attachment loss", "cal_mm")):
        if exam.recorded(name):
            rows[label] = length(getattr(exam, name))
    for words in ({"bop": "bleeding", "sup": "pus"}, {"plaque": "plaque", "calculus": "calculus"}):
        if recorded := [name for name in words if exam.recorded(name)]:
            rows[", ".join(words[name] for name in recorded).capitalize()] = _marks(exam, recorded)
    return rows


def _marks(exam: Exams, findings: list[str]) -> SiteCell:
    def cell(x: float, y: float, tooth: int, site: int) -> str:
        values = {name: getattr(exam, name)[0, tooth, site] for name in findings}
        found = [name for name, value in values.items() if value >= 1]
        if not found and values[findings[0]] < 1:
            return element("circle", cx=x, cy=y, r=0.17, fill=GREY)
        left = x - 0.85 * (len(found) - 1)
        return "".join(
            element("path", d=f"M{left + 1.7 * place} {y}{_MARKS[name]}", fill=PALETTE[name])
            for place, name in enumerate(found)
        )

    return cell


def _side(
    arch: np.ndarray, side: str, rows: list[tuple[str, SiteCell]], top: float
) -> Iterator[str]:
    for place, (label, cell) in enumerate(rows):
        y = top + place * _ROW
        yield _label(label, y)
        for column, tooth in enumerate(arch):
            for step, site in enumerate(drawing.sites_across(column, side), -1):
                yield cell(centre(column) + step * _SITE, y + _ROW / 2, tooth, site)


def _numbers(arch: np.ndarray, numbering: Numbering, top: float) -> Iterator[str]:
    y, style = top + _ROW / 2 + 0.3, {"font_weight": "bold"}
    yield element("rect", x=0, y=top, width=WIDTH, height=_ROW + 0.6, fill="#e9eef0")
    yield text(
        0.8, y, "Upper" if arch is UPPER_ARCH else "Lower", 2.6, text_anchor="start", **style
    )
    for column, tooth in enumerate(arch):
        yield text(centre(column), y, tooth_name(tooth, numbering), 2.6, **style)


def _label(label: str, top: float) -> str:
    rule = element("path", d=f"M0 {top}H{WIDTH}", stroke="#ddd", stroke_width=0.1)
    return rule + text(0.8, top + _ROW / 2, label, 2.2, text_anchor="start", fill="#444")


def _side_name(name: str, top: float) -> str:
    return text(0.8, top + STRIP_HEIGHT / 2, name, text_anchor="start", font_weight="bold")


def _frame(top: float, bottom: float) -> Iterator[str]:
    for column in range(16):
        line = f"M{LABEL_WIDTH + column * CELL} {top}V{bottom}"
        yield element("path", d=line, stroke=GREY if column == 8 else FAINT, stroke_width=0.12)
    box = f"M.1 {top + 0.1}H{WIDTH - 0.1}V{bottom}H.1z"
    yield element("path", d=box, fill="none", stroke=GREY, stroke_width=0.15)
