"""What follows each key and each visit, beside Streamlit's own cost; and scoring a large cohort."""

from collections.abc import Iterator

from streamlit.testing.v1 import AppTest

from benchmarks.timing import Comparison, seconds
from periolens.assessment.headline import headline
from periolens.assessment.scores import score
from periolens.assessment.summary import summarise
from periolens.assessment.visit import LooseVisit
from periolens.exam import Exams
from periolens.profiles.items import ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.simulate import simulate
from periolens_dashboard.ui.class_panel import panel_html


def comparisons() -> Iterator[Comparison]:
    baseline, later = simulate(1, "G", workup=True), simulate(1, "E", workup=True)
    rerun = seconds(AppTest.from_string("import streamlit", default_timeout=60).run, repeats=15)
    peer = "An empty script in `AppTest`, with no server or browser"

    panel = seconds(lambda: panel_html(headline(later)), repeats=31)
    yield Comparison("The class panel, from the chart's arrays", panel, peer, rerun)

    visit, earlier = LooseVisit(later, "re-evaluation"), [LooseVisit(baseline)]
    summary = seconds(lambda: summarise(visit, earlier), repeats=15)
    job = "The summary of a re-evaluation, stability included"
    yield Comparison(job, summary, peer, rerun, remark="Off the typing path")

    cohort = Exams.concat([simulate(10_000)] * 10)
    everything = seconds(lambda: score(cohort).to_frame())
    posterior = seconds(lambda: shipped_person_model().posterior(ppc_items(cohort)))
    job = "`score(exams).to_frame()`, 100,000 exams"
    yield Comparison(job, everything, "The items and the posterior alone", posterior)
