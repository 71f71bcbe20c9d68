"""Teeth as SVG, in millimetres of paper. Every mark can be told apart in black and white."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

import numpy as np

from periolens.exam import Exams, Status
from periolens.exam.teeth import CHART, IS_UPPER, PALETTE, POSITION, SITES

FONTS = ("Liberation Sans", "Arial", "Helvetica", "Noto Sans", "Libertinus Serif")
"""The last comes with Typst, so a machine with no fonts still prints."""
LABEL_WIDTH, CELL = 19.0, 10.8
WIDTH = LABEL_WIDTH + 16 * CELL
INK, GREY, FAINT = "#111", "#666", "#bbb"

_OUTLINES = CHART["outlines"]
_ACROSS, _ALONG = 0.86, 0.64  # Millimetres of paper for a millimetre of tooth.
ROOT_HEIGHT, CROWN_HEIGHT = _ALONG * _OUTLINES["root_mm"], _ALONG * _OUTLINES["crown_mm"]
STRIP_HEIGHT = ROOT_HEIGHT + CROWN_HEIGHT
_PARTS = {
    Status.PRESENT: ("back_root", "root", "crown", "grooves"),
    Status.IMPLANT: ("implant", "crown"),
    Status.ROOT: ("back_root", "root"),
    Status.PONTIC: ("crown",),
    Status.DENTURE: ("crown",),
}


def element(name: str, content: str = "", **attributes: object) -> str:
    pairs = "".join(
        f' {key.replace("_", "-")}="{round(value, 3) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name}{pairs}>{content}</{name}>"


def text(x: float, y: float, words: str, size: float = 2.4, **style: object) -> str:
    """Text centred on a point, unless `text_anchor` says otherwise."""
    style = {"text_anchor": "middle", "fill": INK} | style
    return element("text", escape(words), x=x, y=y + 0.35 * size, font_size=size, **style)


def svg(parts: list[str], height: float) -> str:
    return element(
        "svg",
        "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height}",
        font_family=", ".join(f"'{name}'" for name in FONTS),
    )


def centre(column: int) -> float:
    return LABEL_WIDTH + (column + 0.5) * CELL


def sites_across(column: int, side: str) -> list[int]:
    """The three sites of side `b` or `l`, from left to right. Mesial faces the midline."""
    names = [f"d{side}", side, f"m{side}"]
    return [SITES.index(name) for name in (names if column < 8 else names[::-1])]


def tooth(exam: Exams, index: int, column: int, cej: float, apex: int, fill: str = "#fff") -> str:
    """One tooth with its neck at the height `cej`; `apex` is 1 for roots down and -1 for up."""
    status = Status(exam.status[0, index])
    paths = _outline(index) | {"implant": _OUTLINES["implant"]}
    is_made = status != Status.PRESENT or exam.crown[0, index] == 1
    fills = {"grooves": "none"} | ({"crown": "#ccc"} if is_made else {})
    if status in _PARTS:
        parts = [name for name in _PARTS[status] if paths[name]]
        shapes = [element("path", d=paths[name], fill=fills.get(name, fill)) for name in parts]
        style = {"stroke": "#444"}
    else:
        shapes = [element("path", d=paths[name], fill="none") for name in ("root", "crown")]
        style = {"stroke": FAINT, "stroke_dasharray": "0.7 0.7"}
    mesial = 1 if column < 8 else -1
    place = f"translate({centre(column)} {cej}) scale({mesial * _ACROSS} {apex * _ALONG})"
    return element("g", "".join(shapes), transform=place, stroke_width=0.25, **style)


def strip(exam: Exams, arch: np.ndarray, side: str, top: float, apex: int) -> Iterator[str]:
    """One side of an arch, with the gum margin and the pockets drawn to scale."""
    cej = top + (CROWN_HEIGHT if apex > 0 else ROOT_HEIGHT)
    for column, index in enumerate(arch):
        yield tooth(exam, index, column, cej, apex)
    for depth_mm in (3, 6, 9, 12):
        y = cej + apex * _ALONG * depth_mm
        yield element("path", d=f"M{LABEL_WIDTH} {y}H{WIDTH}", stroke=FAINT, stroke_width=0.08)
    points = []
    for column, index in enumerate(arch):
        reach = 0.4 * _ACROSS * _outline(index)["width"]
        for step, site in zip((-1, 0, 1), sites_across(column, side), strict=True):
            recession, depth = exam.rec_mm[0, index, site], exam.pd_mm[0, index, site]
            is_measured = not np.isnan(recession) and exam.rec_assumed[0, index, site] != 1
            from_neck = np.nan_to_num(recession) + np.array([0, depth])
            heights = np.clip(cej + apex * _ALONG * from_neck, top, top + STRIP_HEIGHT)
            points.append((centre(column) + step * reach, *heights.tolist(), is_measured))
    for is_blank, run in groupby(points, key=lambda point: np.isnan(point[2])):
        if not is_blank:
            yield _pocket(list(run))


def _pocket(points: list[Any]) -> str:
    """The margin is dashed where it is drawn at the neck for want of a measured recession."""
    margin = [f"{x:.2f},{y:.2f}" for x, y, _, _ in points]
    floor = [f"{x:.2f},{y:.2f}" for x, _, y, _ in points]
    dashes = "none" if all(point[3] for point in points) else "0.9 0.6"
    line = {"fill": "none", "stroke_linejoin": "round"}
    blue, red = PALETTE["pocket"], PALETTE["margin"]
    return (
        element("polygon", points=" ".join(margin + floor[::-1]), fill=blue, fill_opacity=0.25)
        + element("polyline", points=" ".join(floor), stroke=blue, stroke_width=0.18, **line)
        + element(
            "polyline",
            points=" ".join(margin),
            stroke=red,
            stroke_width=0.35,
            stroke_dasharray=dashes,
            **line,
        )
    )


def _outline(index: int) -> dict[str, Any]:
    return dict(_OUTLINES["upper" if IS_UPPER[index] else "lower"][POSITION[index] - 1])
