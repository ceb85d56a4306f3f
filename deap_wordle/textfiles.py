"""Reading the text files that people write: word lists, settings and host files."""

import json
import os

from deap_wordle.errors import InputError

#: What `read_text` puts in place of bytes that it cannot decode.
UNDECODED = "\ufffd"


def read_text(path: str | os.PathLike[str], *, max_bytes: int, charset: str | None = None) -> str:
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
