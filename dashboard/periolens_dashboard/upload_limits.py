"""Limits what a classroom's visitors hold in uploads. Streamlit itself limits only each file."""

from collections import Counter
from typing import cast

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

FILE_MB, TAB_MB, ROOM_MB = 50, 200, 2000
UPLOADS = "/_stcore/upload_file/"
_MB = 2**20  # As Streamlit counts them.

_untold: dict[str, str] = {}
"""Refusals, by session."""


class UploadsLimited:
    """Files still on their way count too, or many sent at once would all get in."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._arriving: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or not scope["path"].startswith(UPLOADS):
            return await self.app(scope, receive, send)
        session_id = scope["path"].removeprefix(UPLOADS).partition("/")[0]
        size = int(Headers(scope=scope).get("content-length", FILE_MB * _MB))
        upload = Counter({session_id: size})
        if refusal := _refusal(_held() + self._arriving + upload, session_id):
            _tell(session_id, refusal)
            return await PlainTextResponse(refusal, 413)(scope, receive, send)
        self._arriving += upload
        try:
            return await self.app(scope, receive, send)
        finally:
            self._arriving -= upload


def show_upload_refusal() -> None:
    context = get_script_run_ctx()
    if context and (refusal := _untold.pop(context.session_id, None)):
        st.toast(refusal, duration="infinite")


def _held() -> Counter[str]:
    """Bytes, by session."""
    files = cast(MemoryUploadedFileManager, Runtime.instance().uploaded_file_mgr).file_storage
    sizes = {
        key: sum(len(it.data) for it in theirs.values()) for key, theirs in files.copy().items()
    }
    return Counter(sizes)


def _refusal(held: Counter[str], session_id: str) -> str | None:
    if held[session_id] > TAB_MB * _MB:
        return f"Not uploaded: a tab may hold {TAB_MB:,} MB. Remove some files, or reload the page."
    if held.total() > ROOM_MB * _MB:
        return f"Not uploaded: the class has used its {ROOM_MB:,} MB. Try again when others finish."
    return None


def _tell(session_id: str, refusal: str) -> None:
    """The uploader shows only the status code, and does not rerun the page."""
    if session := Runtime.instance().get_app_session(session_id):
        _untold[session_id] = refusal
        session.request_rerun(ClientState(page_script_hash=session.page_script_hash))
