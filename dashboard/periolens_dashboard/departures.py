"""Gives back what visitors held, once they have left.

Streamlit keeps a closed tab's session, with its uploads and its running fits, in case it
reconnects. When its time is up, it is dropped only once some other tab closes.
"""

import asyncio
import gc
import time

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

CHECKS_PER_WAIT = 12

_last_seen: dict[str, float] = {}


def note_visitor() -> None:
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic()


async def clear_up_after_visitors(wait_s: int) -> None:
    """Run until cancelled, on the server's event loop. A tab has `wait_s` to reconnect."""
    pause_s = wait_s / CHECKS_PER_WAIT
    while True:
        await asyncio.sleep(pause_s)
        if _close_sessions(absent_s=wait_s):
            await asyncio.sleep(pause_s)  # Closing is finished by the event loop.
            _release_memory()


def _close_sessions(absent_s: float) -> bool:
    runtime, now, has_closed = Runtime.instance(), time.monotonic(), False
    for session_id, seen in _last_seen.copy().items():
        if runtime.is_active_session(session_id):
            _last_seen[session_id] = now
        elif now - seen > absent_s:
            runtime.close_session(session_id)
            del _last_seen[session_id]
            has_closed = True
    return has_closed


def _release_memory() -> None:
    import pyarrow

    # A download goes at the second asking, which spares one that is just being fetched.
    Runtime.instance().media_file_mgr.remove_orphaned_files()
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    # This trims the C library's heap, which holds numpy's arrays too.
    pyarrow.system_memory_pool().release_unused()
