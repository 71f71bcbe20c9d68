"""The panel beside the chart. It follows every key, so it is one piece of HTML and no figure."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import streamlit as st

from periolens.assessment.headline import ClassShare, Headline
from periolens.assessment.trouble_spots import Pocket
from periolens.assessment.wording import chance, listed, sentence
from periolens_dashboard.ui.cards import class_colours

_NARROWEST_LETTERED_SHARE = 0.055
_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


def show_class_panel(headline: Headline) -> None:
    # Apart from the panel, or the browser would restyle the whole page after every key.
    st.html(_STYLE)
    st.html(panel_html(headline))


def panel_html(headline: Headline) -> str:
    parts = (_verdict, _disease, _doubts, _probabilities, _tooth_mix, _basis)
    body = "".join(part(headline) for part in parts)
    return f'<section class="ppc" aria-label="Profile class">{body}</section>'


def _verdict(headline: Headline) -> str:
    if (ppc := headline.ppc) is None:
        badge, label, title = '<b class="badge empty">?</b>', "Profile class", "No class yet"
    else:
        badge = f'<b class="badge" style="{class_colours(ppc.letter)}">{escape(ppc.letter)}</b>'
        label = f"PPC-{escape(ppc.letter)}" + "<em>Provisional</em>" * bool(headline.provisional)
        title = escape(ppc.name)
    return (
        f'<header aria-live="polite">{badge}<div><small>{label}</small> '
        f'<strong data-testid="ppc-name">{title}</strong></div></header>'
        f"<p>{escape(headline.waiting or headline.meaning)}</p>"
    )


def _disease(headline: Headline) -> str:
    if not (headline.deepest or headline.pockets or headline.ppc):
        return ""
    rows = {
        "CDC/AAP": f'<b data-testid="cdc-aap">{escape(headline.cdc_aap)}</b>',
        "Deepest": "".join(map(_pocket, headline.pockets))
        or (f"{headline.deepest}, no pocket" if headline.deepest else "not probed"),
    }
    if headline.structural:
        rows["Teeth, loss, depth alone"] = f"<b>{escape(headline.structural.title)}</b>"
    if headline.runner_up and headline.provisional:
        rows["Runner-up"] = escape(headline.runner_up.title)
    alert = f'<p class="alert">{escape(headline.alert)}</p>' if headline.alert else ""
    facts = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in rows.items())
    return f"{alert}<dl>{facts}</dl>"


def _pocket(pocket: Pocket) -> str:
    place = f"implant {pocket.place}" if pocket.is_implant else pocket.place
    kind = "deep" if pocket.depth_mm >= 6 else ""
    return f'<span class="pocket {kind}"><b>{pocket.depth_mm:g} mm</b> at {escape(place)}</span> '


def _doubts(headline: Headline) -> str:
    reasons = [sentence("; ".join(headline.provisional))] if headline.provisional else []
    lines = [*(reasons if headline.ppc else ()), *map(sentence, headline.notes)]
    request = f"<b>{escape(headline.request)}</b>" if headline.request else ""
    text = f"{escape(' '.join(lines))} {request}".strip()
    return f'<p class="doubt">{text}</p>' if text else ""


def _probabilities(headline: Headline) -> str:
    rows = "".join(
        f'<li class="{"own" * (entry == headline.ppc)}"><b>{escape(entry.letter)}</b>'
        f'<span class="name">{escape(entry.name)}</span><span class="track">'
        f'<i style="width:{entry.share:.1%};{class_colours(entry.letter)}"></i></span>'
        f"<span>{escape(chance(entry.share))}</span></li>"
        for entry in headline.probabilities
    )
    return f'<h6>Class probabilities</h6><ul class="chances">{rows}</ul>' if rows else ""


def _tooth_mix(headline: Headline) -> str:
    if not headline.tpc_mix:
        return ""
    bars = _stack("This mouth", headline.tpc_mix)
    if headline.typical_mix and headline.ppc:
        bars += _stack(f"Typical {escape(headline.ppc.letter)}", headline.typical_mix)
    legend = "".join(
        f'<span><b style="{class_colours(entry.letter)}">{escape(entry.letter)}</b>'
        f"{escape(entry.name)}</span> "
        for entry in headline.tpc_mix
    )
    source = (
        headline.typical_source and f" <small>typical: {escape(headline.typical_source)}</small>"
    )
    return f'<h6>Tooth classes (TPC){source}</h6>{bars}<p class="legend">{legend}</p>'


def _stack(label: str, mix: Sequence[ClassShare]) -> str:
    pieces = "".join(
        f'<i style="width:{entry.share:.1%};{class_colours(entry.letter)}" '
        f'title="{escape(entry.name)}: {entry.share:.0%}">'
        f"{escape(entry.letter) * (entry.share >= _NARROWEST_LETTERED_SHARE)}</i>"
        for entry in mix
        if entry.share > 0
    )
    return f'<div class="mix"><span>{label}</span><span class="stack">{pieces}</span></div>'


def _basis(headline: Headline) -> str:
    if not headline.indices_used:
        return ""
    lines = [sentence(headline.coverage), f"Uses {listed(headline.indices_used)}."]
    if headline.indices_not_recorded:
        lines.append(f"Not recorded: {listed(headline.indices_not_recorded)}.")
    model = "Reconstructed model" if headline.is_reconstruction else f"Model: {headline.model}"
    lines.append(f"{model}; a pattern, not a diagnosis.")
    return f"<footer>{escape(' '.join(lines))}</footer>"
