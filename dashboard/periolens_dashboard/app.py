"""The script that Streamlit reruns: navigation, the open page, and the line under every page."""

from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from periolens_dashboard import state
from periolens_dashboard.chart.keeping import keep_chart
from periolens_dashboard.departures import note_visitor
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.upload_limits import show_upload_refusal

LOGO = Path(__file__).with_name("logo.svg").read_text("utf-8")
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


st.set_page_config(page_title="Periolens", page_icon=LOGO, layout="wide")
st.logo(LOGO)
st.html(Path(__file__).with_name("app.css"))
note_visitor()
# Only a server with a login has this. Streamlit leaves it false if the browser's token is stale.
if st.user.get("is_logged_in") is False:
    st.info("Reload the page to log in.")
    st.stop()
navigation = {
    group: [
        st.Page(partial(show_view, name), title=title, url_path=name)
        for name, title in pages.items()
        if name != "patients" or state.keeps_records()
    ]
    for group, pages in PAGES.items()
}
page = st.navigation(navigation, position="top")
st.set_page_config(page_title=f"{page.title} · Periolens")
keep_chart()
page.run()
show_upload_refusal()
st.caption(
    "Decision support, not a certified medical device. "
    "The class parameters are a reconstruction from published tables."
)
if user := state.user_name():
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Logged in as {plain(user)}", width="content")
        st.button("Log out", on_click=st.logout)
