"""Reading the text files that people write: word lists, settings and host files."""

import math
import os
import re

from deap_wordle.errors import InputError

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")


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
    # These files are not prose, and scoring them as prose turns valid UTF-8 into Windows-1252.
    # With nothing to score, the first encoding that fits every byte wins.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or _CONTROL_CHARACTER.search(str(match)):
        raise InputError(f"{path}: not a text file; save it as plain text or CSV, in UTF-8")
    return str(match)
