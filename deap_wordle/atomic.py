"""Writing a file so that it is either whole or untouched."""

import errno
import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: StrPath, *, keep_old_as: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    path = Path(path)
    if path.exists() and not path.is_file():  # renaming onto a device or a pipe would remove it
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with naming_errors(path):
            with open(draft, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if keep_old_as and path.exists():
                path.replace(keep_old_as)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_write(path) as file:
        file.write(text.encode(errors="replace"))


def remove_drafts(path: Path) -> None:
    """Remove what killed processes left of their writes to `path`."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        draft.unlink()


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """Make any `OSError` name `path`. That of a full disk names no file by itself."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
