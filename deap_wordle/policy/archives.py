"""Opening the versioned `.npz` archives that hold models and checkpoints."""

import errno
import os
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from tokenize import TokenError
from typing import Any

from numpy.lib import format as npy
from numpy.lib.npyio import NpzFile

from deap_wordle.atomic import StrPath
from deap_wordle.errors import InputError, UnusableFileError, is_users_fault

# All that zipfile and NumPy raise for bytes that are cut off, flipped or of another kind.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    TokenError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    Warning,
)
_EXPANSION = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: 1032}  # the most that each can give
_MAX_HEADER = 1024  # bytes; a longer one can overflow Python's parser, which is a MemoryError


class NewerFormatError(UnusableFileError):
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
    """The archive's arrays. Any damage met while they are read becomes a one-line error.

    Running out of memory, or any other fault of the system, is not damage and comes through.
    """
    try:
        file = open(path, "rb")  # noqa: SIM115  (closed below; its errors read differently)
    except OSError as error:
        if not is_users_fault(error):
            raise
        raise InputError(f"{path}: {error.strerror}") from error
    try:
        with file, NpzFile(file, allow_pickle=False) as arrays:
            if arrays.zip is None or "format_version" not in arrays:
                raise ValueError("it has no format_version")
            if sum(entry.file_size for entry in arrays.zip.infolist()) > max_bytes:
                raise ValueError(f"it unpacks to more than {max_bytes:,} bytes")
            _check_sizes(arrays.zip, os.fstat(file.fileno()).st_size)
            check_version(path, arrays["format_version"].item(), newest)
            yield arrays
    except UnusableFileError:
        raise
    except _DAMAGE as error:
        if isinstance(error, zlib.error) and str(error).startswith("Error -4 "):  # Z_MEM_ERROR
            raise MemoryError from error
        # A seek to a damaged offset gives EINVAL.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise OSError(error.errno, error.strerror, str(path)) from error
        cause = " ".join(
            str(error.args[0] if isinstance(error, KeyError) else error).split()
        ).removeprefix(f"{path}: ")
        raise InputError(f"{path}: damaged, or not a deap-wordle {kind} ({cause})") from error


def _check_sizes(archive: zipfile.ZipFile, size: int) -> None:
    """Refuse an array that claims more than the file holds, since NumPy allocates on trust."""
    for entry in archive.infolist():
        if entry.compress_type not in _EXPANSION:
            raise ValueError(f"{entry.filename} is not compressed as NumPy does it")
        if entry.file_size > min(entry.compress_size, size) * _EXPANSION[entry.compress_type]:
            raise ValueError(f"{entry.filename} is larger than the file")
        with archive.open(entry) as member, warnings.catch_warnings(action="error"):
            if member.read(len(npy.MAGIC_PREFIX)) != npy.MAGIC_PREFIX:
                continue
            first = member.read(2)[0] == 1
            read = npy.read_array_header_1_0 if first else npy.read_array_header_2_0
            shape, _, dtype = read(member, max_header_size=_MAX_HEADER)
        if not 0 <= prod(shape) * max(dtype.itemsize, 1) <= entry.file_size:
            raise ValueError(f"{entry.filename} is too short for its shape")
