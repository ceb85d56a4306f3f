"""Writing a file so that it is whole or untouched, and reading the text that people write."""

import errno
import json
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


#: What `read_text` puts in place of bytes that it cannot decode.
UNDECODED = "\ufffd"


def read_text(path: StrPath, *, max_bytes: int, charset: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or `charset`, without its byte-order mark.

    A code page is never guessed, since these files are not prose and give too little to go on.
    """
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    try:
        text = data.decode(charset or json.detect_encoding(data), "replace")
    except (LookupError, TypeError, ValueError):
        advice = "give --charset one such as cp1252 or iso-8859-2"
        raise InputError(f"{path}: {charset!r:.40} is not a known charset; {advice}") from None
    if "\0" in text:
        raise InputError(f"{path}: not a text file; save it as plain text or CSV, in UTF-8")
    return text.removeprefix("\ufeff")
