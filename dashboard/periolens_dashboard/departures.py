"""Gives back what visitors held, once they have left.

Streamlit keeps a closed tab's session, with its uploads and its running fits, in case it
reconnects. When its time is up, it is dropped only once some other tab closes.
"""

import asyncio
import time

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

from periolens_dashboard.process import give_back_memory

CHECKS_PER_WAIT = 12

_visitors: dict[str, tuple[float, ScriptRunContext]] = {}
"""By session: when it was last seen, and its last run."""


def note_visitor() -> None:
    if context := get_script_run_ctx():
        _visitors[context.session_id] = time.monotonic(), context


async def clear_up_after_visitors(wait_s: int) -> None:
    """Run until cancelled, on the server's event loop. A tab has `wait_s` to reconnect."""
    pause_s = wait_s / CHECKS_PER_WAIT
    while True:
        await asyncio.sleep(pause_s)
        if _close_sessions(absent_s=wait_s):
            await asyncio.sleep(pause_s)  # Closing is finished by the event loop.
            # A download goes at the second asking, which spares one that is just being fetched.
            Runtime.instance().media_file_mgr.remove_orphaned_files()
            give_back_memory()


def _close_sessions(absent_s: float) -> bool:
    runtime, now, has_closed = Runtime.instance(), time.monotonic(), False
    for session_id, (seen, context) in _visitors.copy().items():
        if runtime.is_active_session(session_id):
            _visitors[session_id] = now, context
        elif now - seen > absent_s:
            runtime.close_session(session_id)
            del _visitors[session_id]
            # Streamlit's event loop holds on to the last session that it served.
            context.session_state._state.clear()
            context.fragment_storage.clear()
            has_closed = True
    return has_closed
