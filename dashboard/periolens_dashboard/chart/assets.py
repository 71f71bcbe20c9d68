"""How the widget's JavaScript modules reach the browser, with no build step."""

import hashlib
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.components.v2.types import ComponentRenderer

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json"}
_FILES = {
    # By its path: importing the package around it would load pandas before the server listens.
    "chart.json": files("periolens").joinpath("exam/chart.json").read_bytes(),
    **{
        path.name: path.read_bytes()
        for path in sorted(_STATIC.iterdir())
        if path.suffix in _MEDIA_TYPES
    },
}
# Any change gives every file a new address, so a browser may keep them and cannot mix versions.
URL = f"/chart-widget/{hashlib.sha256(b''.join(_FILES.values())).hexdigest()[:8]}"

# Inline code cannot import by a relative path, so it asks for its module by the full address.
_LOADER = """
const module = await import(new URL("{url}/{name}.js", location.href));
export default (component) => module.render(component);
"""


def component(name: str) -> ComponentRenderer:
    """The component whose `render` function is in static/NAME.js."""
    return st.components.v2.component(f"periolens.{name}", js=_LOADER.format(url=URL, name=name))


def routes() -> list[BaseRoute]:
    return [Route(f"{URL}/{name}", _send_file) for name in _FILES]


async def _send_file(request: Request) -> Response:
    path = Path(request.url.path)
    keeping = {"cache-control": "private, max-age=31536000, immutable"}
    return Response(_FILES[path.name], headers=keeping, media_type=_MEDIA_TYPES[path.suffix])


class WidgetPreloaded:
    """Names the widget's files with the page. Found import by import, they take half a second."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # Low, so that Streamlit's own code comes first. nginx takes 4 kB of headers by default.
        self.links = ",".join(
            f"<{URL}/{name}>;fetchpriority=low;rel="
            + ("modulepreload" if name.endswith(".js") else "preload;as=fetch;crossorigin")
            for name in _FILES
            if not name.startswith("quiz")
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers["link"] = self.links
            await send(message)

        await self.app(scope, receive, send_with_links)
