"""The library that computes matrix products: its threads, and the shapes that suit it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_users = 0
_limit: Any = None


@cache
def _controller() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Pin BLAS to one thread, since a product's last bits depend on the number of threads.

    The limit is process-wide, so the last user to leave lifts it.
    """
    global _users, _limit
    with _lock:
        if _users == 0:
            _limit = _controller().limit(limits=1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.restore_original_limits()


@cache
def favours_small_products() -> bool:
    """Whether many small products beat one large one, as with OpenBLAS on AVX-512."""
    kernels = {library.get("architecture") for library in _controller().info()}
    return bool(kernels & {"SkylakeX", "Cooperlake", "SapphireRapids"})
