"""Tuning the allocator for large messages."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Have glibc reuse up to 256 MB of freed memory, for the rest of this process's life.

    By default it returns each large buffer to the kernel, and faulting in fresh pages then takes
    about a third of the time that a message of a few megabytes costs.
    """
    if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)  # The most that glibc allows.
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
