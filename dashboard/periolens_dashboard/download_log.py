"""Middleware that enters each download in the access log, whichever page made it."""

import asyncio
import time
from email.message import Message as MailHeaders

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from periolens.records.access import log_access, used_by
from periolens.records.database import Records, UnavailableError
from periolens_dashboard.guards import DOWNLOADS

# Streamlit's page fetches a file twice for one click: to check that it is there, and to save it.
SAME_CLICK_S = 30


class DownloadsLogged:
    """A download that cannot be logged is not served."""

    def __init__(self, app: ASGIApp, records: Records) -> None:
        self.app, self.records = app, records
        self._lock = asyncio.Lock()
        self._last: tuple[str, str] | None = None
        self._last_at = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def log_and_send(message: Message) -> None:
            if message["type"] == "http.response.start" and (name := _file_name(message)):
                await self._log(scope["user"], scope["path"], name)
            await send(message)

        if scope.get("method") != "GET" or not scope["path"].startswith(DOWNLOADS):
            return await self.app(scope, receive, send)
        try:
            await self.app(scope, receive, log_and_send)
        except UnavailableError as error:
            await PlainTextResponse(str(error), 503)(scope, receive, send)

    async def _log(self, user: str, path: str, name: str) -> None:
        async with self._lock:
            if self._last == (user, path) and time.monotonic() - self._last_at < SAME_CLICK_S:
                return
            records = used_by(self.records, user)
            await run_in_threadpool(log_access, records, "downloaded", detail=name)
            self._last, self._last_at = (user, path), time.monotonic()


def _file_name(response: Message) -> str | None:
    parser = MailHeaders()
    parser["content-disposition"] = Headers(raw=response["headers"]).get("content-disposition", "")
    return parser.get_filename()
