"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

import io
import sys
from typing import Any

from tqdm import tqdm

from deap_wordle.runs.notices import tell_user

_COUNT = "{desc}: {n:,.0f}/{total:,} {unit}{postfix}, {remaining} left"
_LOG_SECONDS = 10


class _Log(io.StringIO):
    """Takes what tqdm draws, and prints each drawing as a line of its own."""

    def write(self, text: str) -> int:
        if text.strip():
            tell_user(text.strip())
        return len(text)


def progress_bar(task: str, total: int, unit: str, **options: Any) -> Any:
    """A tqdm bar, for use in a `with`. A job that ends within a second shows nothing.

    `options` are tqdm's, such as `initial`, `disable` and `delay`. A log gets a line every ten
    seconds, and one at each `refresh()`.
    """
    usual = {"desc": task, "total": total, "unit": unit, "delay": 1, "miniters": 0, "leave": False}
    if sys.stderr.isatty():
        usual |= {"bar_format": _COUNT + " |{bar}|", "dynamic_ncols": True}
    else:
        usual |= {"bar_format": _COUNT, "file": _Log(), "mininterval": _LOG_SECONDS}
    return tqdm(**usual | options)


def notify(message: str) -> None:
    """Print a message on standard error, clear of any bar."""
    with tqdm.external_write_mode(sys.stderr):
        tell_user(message)
