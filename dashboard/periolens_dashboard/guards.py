"""Middleware that keeps other sites out, and keeps the page from reaching them."""

from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Streamlit and Plotly need inline and evaluated code; no source but this server is allowed.
CONTENT_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
)
DOWNLOADS = "/media/"
POLICY_VIOLATION = 1008

_UNKNOWN_NAME = (
    "Periolens does not answer to this name. Use the address that it printed when it started. "
    "A proxy must pass the Host header on, and a classroom takes further names from --name."
)


class OwnSiteOnly:
    """Refuses other names and other sites' requests, and forbids our page to load from elsewhere.

    Streamlit has its own origin check, but that looks up this machine's public address at an
    outside service, and lets in pages from any other local port.
    """

    def __init__(self, app: ASGIApp, answers_to: Callable[[str], bool]) -> None:
        self.app, self.answers_to = app, answers_to

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = CONTENT_POLICY
                if scope["path"].startswith(DOWNLOADS):
                    headers["cache-control"] = "no-store"
            await send(message)

        if scope["type"] != "lifespan" and (refusal := self._refusal(Headers(scope=scope))):
            await turn_away(refusal, scope, receive, send)
        else:
            await self.app(scope, receive, send_with_policy)

    def _refusal(self, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not self.answers_to(_without_port(host).lower()):
            return PlainTextResponse(_UNKNOWN_NAME, 400)
        # Either scheme: behind a proxy, the page is https and this server is not.
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Other sites may not call Periolens.", 403)
        return None


async def turn_away(response: Response, scope: Scope, receive: Receive, send: Send) -> None:
    answer = WebSocketClose(POLICY_VIOLATION) if scope["type"] == "websocket" else response
    await answer(scope, receive, send)


def _without_port(host: str) -> str:
    name, _, port = host.rpartition(":")
    return (name if port.isdecimal() else host).strip("[]")
