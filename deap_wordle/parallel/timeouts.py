"""How long the processes of a run wait for each other."""

import os
import re
from typing import NamedTuple

from deap_wordle.errors import InputError, check_choice, check_number

VARIABLE = "DEAP_WORDLE_TIMEOUTS"


class Timeouts(NamedTuple):
    """Seconds before each is given up."""

    host_start: float = 22
    silent_host: float = 15
    silent_coordinator: float = 15
    frozen_worker: float = 10


def read_timeouts() -> Timeouts:
    """The defaults, with any changes that the environment lists, as in ``silent_host=60``."""
    changes = {}
    for pair in re.findall(r"[^\s,]+", re.sub(r"\s*=\s*", "=", os.getenv(VARIABLE, ""))):
        name, _, seconds = pair.partition("=")
        check_choice(f"each name in {VARIABLE}", name, Timeouts._fields)
        try:
            changes[name] = float(seconds)
        except ValueError:
            raise InputError(f"{VARIABLE}: give seconds, as in {name}=60, not {pair!r}") from None
        # A healthy peer is silent for a second between pings.
        check_number(f"{name} in {VARIABLE}", changes[name], 2 * ("silent" in name), 86_400)
    return Timeouts(**changes)
