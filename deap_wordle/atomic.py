"""Writing a file so that it is either whole or untouched."""

import errno
import glob
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from secrets import token_hex
from time import sleep
from typing import BinaryIO

from deap_wordle.errors import InputError

StrPath = str | os.PathLike[str]

_PAUSES = (0.05, 0.2, 0.75, 2.0, 2.0, 5.0)  # seconds that a reader gets to close a file
_guards: ContextVar[tuple[tuple[Path, Callable[[], None]], ...]] = ContextVar("guards", default=())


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
    _check_guard(path)
    try:
        with naming_errors(path):
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _check_guard(path)
            if keep_old_as and path.exists():
                _rename(path, keep_old_as)
            if replace:
                _rename(draft, path)
            elif not _create(draft, path):
                _rename(draft, kept := path.with_stem(f"{path.stem}-{mark}"))
                raise InputError(f"{path} already exists, so the result is in {kept}")
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: StrPath, text: str, *, replace: bool = True) -> None:
    """Write UTF-8 text atomically."""
    with atomic_write(path, replace=replace) as file:
        file.write(text.encode(errors="replace"))


@contextmanager
def guarded(folder: Path, check: Callable[[], None]) -> Iterator[None]:
    """Call `check`, which may raise an error, before each atomic write to a file in `folder`."""
    token = _guards.set((*_guards.get(), (folder.resolve(), check)))
    try:
        yield
    finally:
        _guards.reset(token)


def _check_guard(path: Path) -> None:
    if check := dict(_guards.get()).get(path.parent.resolve()):
        check()


def _rename(source: Path, target: Path) -> None:
    """On Windows and its shared drives, a file that anyone has open gives EACCES."""
    for pause in _PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError as error:
            if error.errno != errno.EACCES:
                raise
        sleep(pause)
    return os.replace(source, target)


def _create(draft: Path, path: Path) -> bool:
    """Give the draft the name `path`, unless that is taken."""
    try:
        try:
            os.link(draft, path)
        except OSError:  # some file systems have no hard links
            path.touch(exist_ok=False)
            _rename(draft, path)
    except FileExistsError:
        return False
    return True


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
