"""A cohort's tables and figures as one HTML file that fetches nothing and names no patient."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.metadata import version

import numpy as np
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from periolens.assessment.tables import model_label
from periolens.cohort import robustness, tables
from periolens.cohort.comparison import TwoGroups
from periolens.cohort.group import Group
from periolens.cohort.layout import Table
from periolens.cohort.study import Kind
from periolens.cohort.teeth import mix_table
from periolens.cohort.transitions import transition_table
from periolens.exam.teeth import Numbering
from periolens.figures import cohort as figures
from periolens.profiles.published import CITATION, Cohort
from periolens.report.cohort_table import TABLE_CSS, table_html

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_CSS = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2024; background: white;
  max-width: 1280px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 2px solid #0B6E75; break-after: avoid }
nav a { margin-right: 1.2em; color: #0B6E75 }
figure { margin: 1em 0; break-inside: avoid }
@page { size: landscape }
"""
_CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage"]], "responsive": True}

Section = tuple[str, Sequence[Table | go.Figure]]


def cohort_report(
    group: Group,
    beside: Cohort,
    *,
    covariates: Sequence[str] | None = None,
    pair: TwoGroups | None = None,
    numbering: Numbering = "universal",
) -> str:
    """`beside` is the paper's cohort for the shares and Table 3; `covariates` are Table 1's."""
    sections = list(_sections(group, beside, covariates, pair, numbering))
    links = "".join(f'<a href="#s{n}">{title}</a>' for n, (title, _) in enumerate(sections))
    body = "".join(
        f'<h2 id="s{n}">{title}</h2>'
        + "".join(_html(part, f"figure-{n}-{m}") for m, part in enumerate(parts))
        for n, (title, parts) in enumerate(sections)
    )
    facts = "".join(f"<li>{escape(fact)}</li>" for fact in [*group.facts(), *_reading(group)])
    scores = group.study.scores
    origin = (
        f"Periolens {version('periolens')}. PPC: {model_label(scores.model)}. "
        f"TPC: {model_label(scores.tooth_model)}. The paper is {CITATION}. "
        f"Teeth are in {'FDI' if numbering == 'fdi' else numbering.title()} numbering."
    )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Cohort report</title><style>{_CSS}{TABLE_CSS}</style>"
        f"<script>{get_plotlyjs()}</script></head><body>"
        f"<h1>Cohort report: {escape(group.headline)}</h1><ul>{facts}</ul><nav>{links}</nav>"
        f"{body}<footer><p>{escape(origin)}</p></footer></body></html>"
    )


def _reading(group: Group) -> list[str]:
    """The reader's notices, but for those about one file, whose name may be a patient's."""
    notices = group.study.exams.notices
    said = [text for text in notices if text.startswith(("Left out", "NHANES:", "Open Dental:"))]
    n_others = len(notices) - len(said)
    return said + [f"Other notes made on reading, not repeated here: {n_others}."] * bool(n_others)


def _sections(
    group: Group,
    beside: Cohort,
    covariates: Sequence[str] | None,
    pair: TwoGroups | None,
    numbering: Numbering,
) -> Iterator[Section]:
    classes = np.unique(group.ppc[group.ppc >= 0]).tolist()
    yield "Classes", [figures.shares_figure(group, beside), tables.shares_table(group, beside)]
    if not classes:
        return
    yield (
        "The paper's tables",
        [*tables.main_tables(group, beside, covariates), *tables.table_4(group)],
    )
    if pair:
        yield "Two groups", [pair.table, figures.two_groups_figure(pair, numbering)]
    if changes := transition_table(group):
        yield "Over time", [changes]
    yield "Robustness", [robustness.partial_mouth_table(group), *_dropping_tables(group, "PPC")]
    if of_teeth := _dropping_tables(group, "TPC"):
        yield "Robustness of tooth classes", of_teeth
    by_tooth = [figures.tooth_classes_figure(group, ppc, numbering) for ppc in classes]
    yield "Tooth classes", [figures.mix_figure(group), mix_table(group), *by_tooth]
    responses = [
        figures.responses_figure(group, ppc, difference=difference, numbering=numbering)
        for ppc in classes
        for difference in (False, True)
    ]
    yield "Findings beside the model", responses


def _dropping_tables(group: Group, kind: Kind) -> list[Table]:
    drops = robustness.possible_drops(group, kind)
    return [robustness.dropping_table(group, n_dropped, kind) for n_dropped in drops]


def _html(part: Table | go.Figure, name: str) -> str:
    if isinstance(part, Table):
        return table_html(part)
    part.update_layout(template="none", font={"family": "system-ui, sans-serif"})
    part.update_xaxes(automargin=True)
    drawn = part.to_html(_CONFIG, include_plotlyjs=False, full_html=False, div_id=name)
    return f"<figure>{drawn}</figure>"
