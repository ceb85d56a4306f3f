"""Messages and progress on standard error: a bar on a terminal, and plain lines in a log."""

import errno
import io
import sys
from typing import Any

from tqdm import tqdm

_COUNT = "{desc}: {n:,.0f}/{total:,} {unit}{postfix}, {remaining} left"
_QUICK_SECONDS = 1  # a job that ends sooner shows nothing
_LOG_SECONDS = 5


def notify(message: str) -> None:
    """Print a message, clear of any bar. A terminal that has hung up is no reason to stop work."""
    try:
        tqdm.write(message, sys.stderr)
    except OSError as error:
        if error.errno != errno.EIO:
            raise


class _Log(io.StringIO):
    """Takes what tqdm draws, and prints each drawing as a line of its own."""

    def write(self, text: str) -> int:
        if text.strip():
            print(text.strip(), file=sys.stderr)
        return len(text)


def progress_bar(task: str, total: int, unit: str, **options: Any) -> Any:
    """A tqdm bar, for use in a `with`. `options` are tqdm's, such as `initial` and `disable`.

    A log gets a line every five seconds.
    """
    usual: Any = {"delay": _QUICK_SECONDS, "miniters": 0, "leave": False}
    if sys.stderr.isatty():
        usual.update(bar_format=_COUNT + " |{bar}|", dynamic_ncols=True)
    else:
        usual.update(bar_format=_COUNT, file=_Log(), mininterval=_LOG_SECONDS)
    return tqdm(desc=task, total=total, unit=unit, **usual | options)
