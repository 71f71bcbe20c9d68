"""What the server takes from the operating system, and gives back: open files and memory."""

import ctypes
import gc
import os
import platform
import sys

OPEN_FILES = 8192
_M_ARENA_MAX = -8  # From malloc.h.
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare_process() -> None:
    """Call before numpy and pyarrow are imported, as they start threads."""
    if _glibc:
        # Each rerun is a thread. Given heaps of their own, they leave memory that is not trimmed.
        _glibc.mallopt(_M_ARENA_MAX, 1)
        # So do Arrow's threads, with its own allocator.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform != "win32":
        import resource

        # A tab takes four, and macOS starts with 256.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(OPEN_FILES, most)), most))


def give_back_memory() -> None:
    import pyarrow

    gc.collect()
    # This cache keeps names from past reruns alive, and each pins a megabyte of Python's heap.
    sys._clear_type_cache()
    pyarrow.default_memory_pool().release_unused()
    if _glibc:
        # This heap holds uploads and numpy's arrays, and by itself shrinks only at its top.
        _glibc.malloc_trim(0)
