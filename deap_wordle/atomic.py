"""Writing a file so that it is either whole or untouched."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from deap_wordle.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(
    path: StrPath, *, keep_old_as: Path | None = None, replace: bool = True
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk.

    Without `replace`, whatever has come to be at `path` by then stays. The new file is kept
    beside it, under the name that the error gives.
    """
    path = Path(path)
    # Renaming onto a device or a pipe would remove it.
    if replace and path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    mark = token_hex(4)  # a process id may recur, in another container or on another host
    draft = path.with_name(f".{path.name}.{mark}.part")
    try:
        with naming_errors(path):
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if not replace and os.path.lexists(path):
                kept = draft.replace(path.with_stem(f"{path.stem}-{mark}"))
                raise InputError(f"{path} already exists, so the result is in {kept}")
            if keep_old_as and path.exists():
                os.replace(path, keep_old_as)
            os.replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: StrPath, text: str, *, replace: bool = True) -> None:
    """Write UTF-8 text atomically."""
    with atomic_write(path, replace=replace) as file:
        file.write(text.encode(errors="replace"))


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """Make any `OSError` name `path`. That of a full disk names no file by itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
