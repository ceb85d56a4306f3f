"""Refusing, before it starts, a run that cannot fit."""

import psutil

from deap_wordle.errors import InputError
from deap_wordle.policy.network import Network

MAX_GAMES = 1_000_000
_COPIES = 2.5  # parents and offspring are alive together, with some in transit


def check_memory(population: int, words: int, network: Network) -> None:
    """Raise an error if so many genomes, once they know all the words, will not fit in memory."""
    needed = int(_COPIES * network.genome_bytes(words)) * population
    if needed > (total := psutil.virtual_memory().total):
        raise InputError(
            f"a population of {population:,} with {words:,} words needs about "
            f"{needed // 10**9:,} GB of memory, and this machine has {total // 10**9:,} GB"
        )
