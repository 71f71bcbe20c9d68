"""How the widget's JavaScript modules reach the browser, with no build step."""

import mimetypes
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit.components.v2.types import ComponentRenderer

from periolens.exam.teeth import CHART

URL = "/chart-widget"
STATIC = Path(__file__).parent / "static"

# Inline code cannot import by a relative path, so it asks for its module by the full address.
_LOADER = """
const module = await import(new URL("{url}/{name}.js", location.href));
export default (component) => module.render(component);
"""


def component(name: str) -> ComponentRenderer:
    """The component whose `render` function is in static/NAME.js."""
    return st.components.v2.component(f"periolens.{name}", js=_LOADER.format(url=URL, name=name))


class _AlwaysCurrent(StaticFiles):
    """After an upgrade, the browser must not mix cached modules with new ones."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = "no-cache"
        return response


def routes() -> list[BaseRoute]:
    # The Windows registry may call .js plain text, and a browser refuses such a module.
    mimetypes.add_type("text/javascript", ".js")
    return [
        Route(f"{URL}/chart.json", lambda request: JSONResponse(CHART)),
        Mount(URL, _AlwaysCurrent(directory=STATIC)),
    ]
