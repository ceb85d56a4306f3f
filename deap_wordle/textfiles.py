"""Reading the text files that people write: word lists, settings and host files."""

import os
from math import inf

from deap_wordle.errors import InputError

_CODECS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: str | os.PathLike[str], *, max_bytes: int) -> str:
    """The text of a UTF-8, UTF-16, UTF-32 or Windows-1252 file, without its byte-order mark."""
    import charset_normalizer  # Slow to import, and workers never read a file.

    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    # These files are not prose, so there is nothing to score: the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, threshold=inf, cp_isolation=_CODECS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path}: not a text file; save it as plain text or CSV, in UTF-8")
    return str(match)
