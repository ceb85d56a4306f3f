"""The error that users can mend, and the checks that raise it."""

import errno
from collections.abc import Collection
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any

FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)
_BAD_PATH = (
    *FORBIDDEN,
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ELOOP,
    errno.ENAMETOOLONG,
)


class InputError(ValueError):
    """A file, word or setting that cannot be used. The message is one line and names the cause."""


class UnusableFileError(InputError):
    """A file that is whole, so no reader may call it damaged, set it aside or make it again."""


def check_number(
    name: str, value: Any, least: float, most: float = inf, *, real: bool = False
) -> None:
    """Raise an error unless `value` is a whole or finite `real` number from `least` to `most`."""
    fits = isinstance(value, Real if real else Integral) and not isinstance(value, bool)
    if not (fits and least <= value <= most and value != inf):
        span = f"of at least {least:,}" if most == inf else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a {'' if real else 'whole '}number {span}, not {value!r}")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    """Raise an error unless `value` is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_type(name: str, value: Any, kind: type) -> None:
    """Raise an error unless `value` is a `kind`."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be an instance of {kind.__name__}, not {value!r:.80}")


def check_label(label: Any) -> None:
    """Raise an error unless `label` is None or a short line of text."""
    fits = isinstance(label, str) and label.strip() and len(label) <= 200 and label.isprintable()
    if label is not None and not fits:
        raise InputError(f"label must be one line of up to 200 characters, not {label!r:.220}")


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name."""
    return f"did you mean {get_close_matches(name, known, n=1, cutoff=0)[0]!r}?"


def is_users_fault(error: OSError) -> bool:
    """Whether a path was wrong or forbidden, as against a fault such as a full disk."""
    return error.errno in _BAD_PATH
