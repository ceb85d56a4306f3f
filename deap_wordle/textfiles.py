"""Reading the text files that people write: word lists, settings and host files."""

import os

import charset_normalizer

from deap_wordle.errors import InputError


def read_text(path: str | os.PathLike[str], *, max_bytes: int) -> str:
    """The file's text, in whichever common encoding it was saved."""
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    match = charset_normalizer.from_bytes(data).best()
    if match is None:
        raise InputError(f"{path}: not a text file")
    return str(match)
