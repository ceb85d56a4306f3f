"""The presets: sets of registrations, made of the same parts."""

from dataclasses import dataclass
from functools import partial

from deap_wordle.evolution.grid import (
    spread_everywhere,
    spread_from_centres,
    spread_in_rings,
    vary_on_grid,
)
from deap_wordle.networks.attention.network import Attention
from deap_wordle.networks.published.operators import init_he_normal, mate_published, mutate_tied
from deap_wordle.operators.select import select_ranked, select_sqrt_rank
from deap_wordle.operators.variation import mate_blend, mutate_genes, mutate_sparse
from deap_wordle.typing import Function, Values

SPREADS = {
    "global": spread_everywhere,
    "spatial": spread_in_rings,
    "scattered": spread_from_centres,
}


@dataclass(frozen=True, kw_only=True)
class Preset:
    """Operators, and defaults for the settings."""

    prior: str  # what is designed, as reports say it
    network: str = "published"
    encoding: str
    #: Any of the fields of `Settings`, where it differs from the usual value. With no `games`,
    #: each word is played three times.
    settings: Values
    mutate: Function = mutate_genes
    mate: Function = mate_blend
    select: Function = select_ranked
    vary: Function = vary_on_grid
    initialise: Function | None = None  # None draws the encoding's genes
    island_size: int | None = None  # `train` splits the population so, unless told otherwise


PRESETS = {
    "tuned": Preset(
        prior=(
            "Designed: detectors for letters that are found, ruled out or untried, a green's pull "
            "against a yellow's, and tails that spell the first words. Evolved: the 97 tied genes "
            "that say what each is worth."
        ),
        encoding="tied",
        settings={"injection": "calibrated", "games": 128, "colour_credit": 0.5},
        mutate=mutate_tied,
        island_size=16,
    ),
    "symmetric": Preset(
        prior=(
            "Designed: units that remember each letter's colour and position, alike for all "
            "colours, and tails that spell the first words. Evolved: what each colour means, and "
            "every preference among words."
        ),
        encoding="symmetric",
        settings={
            "injection": "calibrated",
            "games": 96,
            "search": "es",
            "population": 32,
            "generations": 200,
        },
    ),
    "attention": Preset(
        prior=Attention.prior,
        network="attention",
        encoding="direct",
        settings={
            "length": "auto",
            "alphabet": "auto",
            "injection": "spelled",
            "games": 48,
            "colour_credit": 0.0,
            "search": "es",
            "sigma": 1.0,
            "rate": 0.35,
            "decay": 0.005,
            "population": 64,
            "generations": 100,
            "start_words": 16,
            "shard_every": 10,
            "replay": 30.0,
        },
    ),
    "classic": Preset(
        prior="Designed: only the network's shape. Its weights and first tails start at random.",
        encoding="direct",
        settings={"injection": "median", "hints": "published", "spread": "scattered"},
        initialise=init_he_normal,
        mutate=mutate_sparse,
        mate=mate_published,
        select=select_sqrt_rank,
        vary=partial(vary_on_grid, radius=2, elitism=False),
    ),
}
