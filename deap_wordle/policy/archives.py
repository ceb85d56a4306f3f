"""Opening the versioned `.npz` archives that hold models and checkpoints."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

from numpy.lib.npyio import NpzFile

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError

# All that zipfile and NumPy raise for bytes that are cut off, flipped or of another kind.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


class NewerFormatError(InputError):
    """A file that a later release wrote."""


def check_version(path: StrPath, found: Any, newest: int) -> None:
    """Raise an error unless this release reads the format version `found`."""
    if type(found) is not int or found < 1:
        raise InputError(f"{path}: {found!r} is not a format version")
    if found > newest:
        raise NewerFormatError(
            f"{path}: format version {found} is newer than this release reads ({newest}): "
            "upgrade deap-wordle"
        )


@contextmanager
def open_archive(
    path: StrPath, kind: str, newest: int, *, max_bytes: float = float("inf")
) -> Iterator[NpzFile]:
    """The archive's arrays. Any damage met while they are read becomes a one-line error."""
    try:
        file = open(path, "rb")  # noqa: SIM115  (closed below; its errors read differently)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    try:
        with file, NpzFile(file, allow_pickle=False) as arrays:
            if "format_version" not in arrays:
                raise ValueError("it has no format_version")
            entries = arrays.zip.infolist() if arrays.zip else []
            if sum(entry.file_size for entry in entries) > max_bytes:
                raise ValueError(f"it unpacks to more than {max_bytes:,} bytes")
            check_version(path, arrays["format_version"].item(), newest)
            yield arrays
    except NewerFormatError:
        raise
    except _DAMAGE as error:
        cause = " ".join(
            str(error.args[0] if isinstance(error, KeyError) else error).split()
        ).removeprefix(f"{path}: ")
        raise InputError(f"{path}: damaged, or not a deap-wordle {kind} ({cause})") from error
