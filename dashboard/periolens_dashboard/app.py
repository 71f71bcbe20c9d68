"""The script that Streamlit reruns: navigation, the open page, and the line under every page."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import streamlit as st

from periolens_dashboard.ui.messages import input_errors_shown

PAGES = {
    "Clinic": {
        "chart": "Chart",
        "summary": "Visit summary",
        "prognosis": "Prognosis",
        "diagnosis": "Diagnosis",
        "patients": "Patients",
    },
    "Learn": {
        "classes": "Classes",
        "lesson": "Lesson",
        "practice": "Practice",
        "budget": "Examine on a budget",
        "sandbox": "Sandbox",
        "lecturer": "For the lecturer",
    },
    "Research": {
        "cohort": "Cohort",
        "trees": "Fit a prognosis tree",
        "counts": "Caries counts",
        "compare": "Compare predictors",
    },
}


def show_view(name: str) -> None:
    # Imported on the first visit, so that the chart does not wait for scikit-learn.
    with input_errors_shown():
        import_module(f"periolens_dashboard.views.{name}").show()


st.set_page_config(page_title="Periolens", layout="wide")
st.html("<style>.stMainBlockContainer { padding: 4rem 1.25rem 1rem }</style>")
navigation = {
    group: [
        st.Page(partial(show_view, name), title=title, url_path=name)
        for name, title in pages.items()
        if find_spec(f"periolens_dashboard.views.{name}")
    ]
    for group, pages in PAGES.items()
}
st.navigation(navigation, position="top").run()
st.caption(
    "Decision support, not a certified medical device. "
    "The class parameters are a reconstruction from published tables."
)
