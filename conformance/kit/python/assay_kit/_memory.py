"""Memory that not even native code can write to."""

import ctypes
import mmap
import os

_mprotect = ctypes.CDLL(None, use_errno=True).mprotect
_mprotect.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)


def sealed_copy(content: bytes) -> memoryview:
    """As in flash, a write faults even if it would be undone."""
    # The spare page lets native code read a little past the end, as it may on the heap.
    size = len(content) + mmap.PAGESIZE
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    pages.write(content)
    if _mprotect(ctypes.addressof(ctypes.c_char.from_buffer(pages)), size, mmap.PROT_READ) != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return memoryview(pages)[: len(content)].toreadonly()
