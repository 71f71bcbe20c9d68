"""Middleware that keeps other sites out, and keeps the page from reaching them."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Streamlit and Plotly need inline and evaluated code; no source but this server is allowed.
CONTENT_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
)


class SameOriginOnly:
    """Refuses requests made by another site's page, and forbids ours to load from elsewhere.

    Streamlit has its own origin check, but that looks up this machine's public address at an
    outside service, and lets in pages from any other local port.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = CONTENT_POLICY
            await send(message)

        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await PlainTextResponse("Other sites may not call Periolens.", 403)(
                scope, receive, send
            )


def _is_own(headers: Headers) -> bool:
    return "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host")
