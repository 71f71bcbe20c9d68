"""Gives back what visitors held, once they have left.

Streamlit keeps a closed tab's session, with its uploads and its running fits, in case it
reconnects. When its time is up, it is dropped only once some other tab closes.
"""

import asyncio
import ctypes
import gc
import platform
import sys
import time

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState

CHECKS_PER_WAIT = 12
_M_ARENA_MAX = -8  # From malloc.h.

_visitors: dict[str, tuple[float, SafeSessionState]] = {}
"""By session: when it was last seen, and its state."""


def note_visitor() -> None:
    if context := get_script_run_ctx():
        _visitors[context.session_id] = time.monotonic(), context.session_state


async def clear_up_after_visitors(wait_s: int) -> None:
    """Run until cancelled, on the server's event loop. A tab has `wait_s` to reconnect."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Each rerun is a thread. Given heaps of their own, they leave memory that is not trimmed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    pause_s = wait_s / CHECKS_PER_WAIT
    while True:
        await asyncio.sleep(pause_s)
        if _close_sessions(absent_s=wait_s):
            await asyncio.sleep(pause_s)  # Closing is finished by the event loop.
            _release_memory()


def _close_sessions(absent_s: float) -> bool:
    runtime, now, has_closed = Runtime.instance(), time.monotonic(), False
    for session_id, (seen, state) in _visitors.copy().items():
        if runtime.is_active_session(session_id):
            _visitors[session_id] = now, state
        elif now - seen > absent_s:
            runtime.close_session(session_id)
            del _visitors[session_id]
            # Streamlit's event loop holds on to the last session that it served.
            for key in state.filtered_state:
                del state[key]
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
