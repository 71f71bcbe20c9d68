"""The chart as other pages use it."""

import sys

from playwright.sync_api import expect

from tests.browser.charting import button, cell, readings
from tests.browser.harness import Server

PAGE = """
import streamlit as st
from periolens.exam import Exams
from periolens_dashboard.chart.widget import Badge, edited, show_chart

start = Exams.build([1] * 32, pd_mm=3)
opened = st.session_state.setdefault("opened", set())
with st.container(key="quiz"):
    show_chart(
        start, key="quiz", hidden=set(range(32)) - opened, on_click=opened.add,
        badges={2: Badge("<b>")}, teeth=[2], sites=[(2, 0)],
    )
exam = edited(start, key="own")
with st.container(key="own"):
    show_chart(exam, key="own", editable=True)
st.text(f"Deepest {exam.pd_mm.max():g}")
"""
LAUNCHER = """
import sys, streamlit as st
from periolens_dashboard.chart import assets
settings = {"server.port": int(sys.argv.pop()), "server.address": "127.0.0.1"}
quiet = {"server.headless": True, "browser.gatherUsageStats": False}
st.App("page.py", routes=assets.routes()).run(config=settings | quiet)
"""


def test_hidden_teeth_clicks_badges_and_edits(page, tmp_path):
    (tmp_path / "page.py").write_text(PAGE)
    (tmp_path / "launcher.py").write_text(LAUNCHER)
    server = Server(tmp_path)
    server.command = [sys.executable, "launcher.py", str(server.port)]
    with server:
        page.goto(server.url)
        quiz, own = page.locator(".st-key-quiz"), page.locator(".st-key-own")
        expect(quiz.locator(".buccal .concealed")).to_have_count(32)
        assert readings(quiz) == {}
        button(quiz, "3").press("Enter")
        expect(cell(quiz, "pd_mm", 3, "mb")).to_have_text("3")
        expect(cell(quiz, "pd_mm", 3, "mb")).to_contain_class("lit")
        expect(quiz.locator(".badge:not(:empty)")).to_have_text("<b>")
        assert len(readings(quiz)) == 6

        cell(own, "pd_mm", 9, "b").click()
        page.keyboard.type("8")
        expect(page.get_by_text("Deepest 8")).to_be_visible()
