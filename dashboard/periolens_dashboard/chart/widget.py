"""The one tooth chart. Teeth and sites are positions in the arrays of `Exams`."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypedDict, Unpack

import streamlit as st

from periolens.exam import Exams
from periolens.exam.teeth import PALETTE
from periolens.records.codec import decode, encode
from periolens_dashboard import state
from periolens_dashboard.chart.assets import component

_chart = component("chart")


@dataclass(frozen=True)
class Badge:
    """Up to four characters on a colour, with a longer `title` on hover."""

    text: str
    colour: str = PALETTE["not_recorded"]
    text_colour: str = "#000000"
    title: str = ""


def class_badge(letter: str, title: str = "") -> Badge:
    if letter not in PALETTE["classes"]:
        return Badge(letter, title=title)
    return Badge(letter, PALETTE["classes"][letter], PALETTE["text_on_class"][letter], title)


class Look(TypedDict, total=False):
    """What a page may add to a chart, or leave out of it.

    Attributes
    ----------
    badges, site_badges
        Shown on a tooth, and in a row of their own by (tooth, site). The labels name them.
    teeth, sites
        Highlighted teeth, and highlighted (tooth, site) pairs.
    hidden
        Teeth drawn as a question mark. Their findings are not sent to the browser.
    rows
        The findings that get a row, as named in `FINDINGS`; by default, all that are recorded.
    arch
        "upper" or "lower", to draw that one alone.
    """

    badges: Mapping[int, Badge] | None
    badge_label: str
    site_badges: Mapping[tuple[int, int], Badge]
    site_badge_label: str
    teeth: Collection[int]
    sites: Collection[tuple[int, int]]
    hidden: Collection[int]
    rows: Collection[str] | None
    arch: str | None


def show_chart(
    exam: Exams,
    *,
    key: str,
    on_click: Callable[[int], object] | None = None,
    editable: bool = False,
    extras: Mapping[str, Any] | None = None,
    **look: Unpack[Look],
) -> None:
    """Draw one exam. `on_click` gets a clicked tooth, before the page is drawn again.

    If `editable`, the user may type, and `exam` must come from `edited` under the same key.
    `extras` are what the Chart page adds for a chart that is kept.
    """

    def clicked() -> None:
        tooth = (st.session_state[_widget_key(key)].get("click") or {}).get("tooth")
        if on_click and isinstance(tooth, int) and tooth in range(32):
            on_click(tooth)

    data = chart_data(exam, look, clickable=on_click is not None)
    if editable:
        data |= {"editable": True, "token": st.session_state.get(f"{key}:token")}
    data |= extras or {}
    # Streamlit keeps only those values of a component that have a callback.
    _chart(key=_widget_key(key), data=data, on_click_change=clicked, on_draft_change=lambda: None)


def chart_data(exam: Exams, look: Look, *, clickable: bool = False) -> dict[str, Any]:
    """What the browser needs to draw a read-only chart."""
    hidden, rows = [int(tooth) for tooth in look.get("hidden", ())], look.get("rows")
    shown = _without(encode(exam), hidden)
    badges, site_badges = look.get("badges") or {}, look.get("site_badges", {})
    return {
        "token": _digest([shown, *hidden]),
        "values": shown,
        "badges": {int(tooth): asdict(badge) for tooth, badge in badges.items()},
        "badgeLabel": look.get("badge_label", ""),
        "siteBadges": {int(6 * t + s): asdict(badge) for (t, s), badge in site_badges.items()},
        "siteBadgeLabel": look.get("site_badge_label", ""),
        "teeth": [int(tooth) for tooth in look.get("teeth", ())],
        "sites": [int(6 * tooth + site) for tooth, site in look.get("sites", ())],
        "hidden": hidden,
        "rows": None if rows is None else list(rows),
        "arch": look.get("arch"),
        "clickable": clickable,
        "editable": False,
        "numbering": state.numbering(),
    }


def edited(start: Exams, *, key: str) -> Exams:
    """`start` with what has been typed into the chart `key`. Another `start` begins afresh."""
    token = _digest(encode(start))
    if st.session_state.get(f"{key}:token") != token:
        st.session_state.update({f"{key}:token": token, f"{key}:exam": start})
    draft = (st.session_state.get(_widget_key(key)) or {}).get("draft")
    if isinstance(draft, dict) and draft.get("token") == token:
        st.session_state[f"{key}:exam"] = decode(draft.get("values"))
    exam: Exams = st.session_state[f"{key}:exam"]
    return exam


def _without(encoded: dict[str, Any], hidden: Collection[int]) -> dict[str, Any]:
    for tooth in hidden:
        encoded["status"][tooth], encoded["note"][tooth] = 0, ""
        for values in encoded["findings"].values():
            size = len(values) // 32
            values[tooth * size : (tooth + 1) * size] = [None] * size
    return encoded


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, default=int).encode()).hexdigest()


def _widget_key(key: str) -> str:
    return f"chart-{key}"
