"""Puts every route behind Streamlit's login, which by itself guards no page, download or upload."""

import json
import logging
from html import escape
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.server_util import AUTH_COOKIE_NAME, get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value

from periolens.errors import InputError
from periolens_dashboard.guards import POLICY_VIOLATION, turn_away
from periolens_dashboard.login_file import LoginFile

START, LOG_OUT = "/auth/start", "/auth/logout"
LOGIN_FLOW = ("/auth/login", "/oauth2callback", LOG_OUT)

_PAGE = """<!doctype html>
<html lang="en"><title>Periolens</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<style>
main {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 26rem; margin: 22vh auto; padding: 1rem }}
a {{ display: inline-block; padding: .5rem 1.25rem; border-radius: .4rem; text-decoration: none;
     color: white; background: #0B6E75 }}
</style>
<main><h1>Periolens</h1><p>{text}</p><a href="{target}">{action}</a></main></html>"""


class LoginRequired:
    """What passes has the user's e-mail address in `scope["user"]`."""

    def __init__(self, app: ASGIApp, login: LoginFile) -> None:
        self.app, self.login = app, login
        # Logging out removes the cookie, but the browser's other tabs are already connected.
        self._logged_out: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if self.login.origin.startswith("https:"):
            send = _with_secure_cookies(send)
        if scope["type"] == "http" and scope["path"] in LOGIN_FLOW:
            if scope["path"] == LOG_OUT:
                self._logged_out.add(json.dumps(_claims(HTTPConnection(scope))))
            return await self.app(scope, receive, send)
        if scope["type"] == "http" and scope["path"] == START:
            # Streamlit's own link lasts two minutes, so it is made on the click.
            onward = RedirectResponse(generate_login_redirect_url("default"))
            return await onward(scope, receive, send)
        request = HTTPConnection(scope)
        claims = _claims(request)
        if refusal := self._refusal(request, claims):
            return await turn_away(refusal, scope, receive, send)

        async def receive_while_allowed() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and self._refusal(request, claims):
                await send({"type": "websocket.close", "code": POLICY_VIOLATION})
                return {"type": "websocket.disconnect", "code": POLICY_VIOLATION}
            return message

        scope["user"] = claims["email"]
        return await self.app(scope, receive_while_allowed, send)

    def _refusal(self, request: HTTPConnection, claims: dict[str, Any]) -> Response | None:
        try:
            if json.dumps(claims) in self._logged_out or not self.login.is_current(claims):
                return _told(request, 401, "Log in with your clinic's account.", "Log in", START)
            reason = self.login.refusal(claims)
        except InputError as error:
            logging.getLogger(__name__).error("Nobody can log in. %s", error)
            reason = "The list of users cannot be read. Ask whoever runs Periolens."
            return _told(request, 503, reason, "Try again", "/")
        return _told(request, 403, reason, "Use another account", LOG_OUT) if reason else None


def _claims(request: HTTPConnection) -> dict[str, Any]:
    """What the provider said of the user, from the cookie that Streamlit signed."""

    def verified(name: str) -> bytes | None:
        return decode_signed_value(get_cookie_secret(), name, request.cookies.get(name, ""))

    return dict(json.loads(get_cookie_with_chunks(verified, AUTH_COOKIE_NAME) or "{}"))


def _told(request: HTTPConnection, status: int, text: str, action: str, target: str) -> Response:
    if "text/html" not in request.headers.get("accept", ""):
        # An open page shows this when it tries to reconnect, unless the status is 403.
        return PlainTextResponse("You are not logged in. Reload the page to log in.", 401)
    page = _PAGE.format(text=escape(text), action=action, target=target)
    return HTMLResponse(page, status, {"cache-control": "no-store"})


def _with_secure_cookies(send: Send) -> Send:
    """Behind a proxy Streamlit sees plain HTTP, and would let its cookies travel that way."""

    async def send_secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [
                (name, value + b"; Secure" if name == b"set-cookie" else value)
                for name, value in MutableHeaders(scope=message).raw
            ]
        await send(message)

    return send_secured
