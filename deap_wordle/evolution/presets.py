"""The presets: sets of registrations, made of the same parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deap_wordle.evolution.searches.grid import vary_on_grid
from deap_wordle.evolution.spread import spread_everywhere, spread_from_centres, spread_in_rings
from deap_wordle.networks.attention.network import Attention
from deap_wordle.networks.published.initialise import init_he_normal
from deap_wordle.networks.published.mate import mate_blocks, mate_published
from deap_wordle.networks.published.mutate import mutate_tied
from deap_wordle.operators.mate import mate_blend
from deap_wordle.operators.mutate import mutate_genes, mutate_sparse
from deap_wordle.operators.score import DrawGames, sample_games, three_games_per_word
from deap_wordle.operators.select import select_ranked, select_sqrt_rank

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
    #: Any of the fields of `Settings`, where it differs from the usual value.
    settings: dict[str, Any]
    mutate: Callable[..., Any] = mutate_genes
    mate: Callable[..., Any] = mate_blend
    select: Callable[..., Any] = select_ranked
    vary: Callable[..., Any] = vary_on_grid
    draw_games: DrawGames = sample_games  # used while `games` is None
    initialise: Callable[..., Any] | None = None  # None draws the encoding's genes
    # Released programs hand populations to NumPy, which would take sequences apart.
    sequence: bool = False
    island_size: int | None = None  # `train` splits the population so, unless told otherwise
    listed: bool = True  # in `--help`


_CLASSIC = Preset(
    prior="Designed: only the network's shape. Its weights and first tails start at random.",
    encoding="direct",
    settings={"injection": "median", "hints": "published", "spread": "scattered"},
    initialise=init_he_normal,
    mutate=mutate_sparse,
    mate=mate_published,
    select=select_sqrt_rank,
    vary=partial(vary_on_grid, radius=2, elitism=False),
    draw_games=three_games_per_word,
)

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
        sequence=True,
    ),
    "attention": Preset(
        prior=Attention.prior,
        network="attention",
        encoding="direct",
        settings={
            "length": "auto",
            "alphabet": "auto",
            "injection": "median",
            "games": 128,
            "search": "es",
            "sigma": 1.0,
            "rate": 0.4,
            "decay": 0.005,
            "population": 64,
            "generations": 150,
            "start_words": 50,
            "shard_every": 3,
            "replay": 30.0,
        },
        sequence=True,
    ),
    "classic": _CLASSIC,
    # What `classic` was in the first release. The runs that began with it go on with it.
    "classic-1": replace(
        _CLASSIC,
        settings={"injection": "median", "hints": "anagrams", "spread": "spatial"},
        mate=mate_blocks,
        select=partial(select_ranked, pressure=0.5),
        vary=partial(vary_on_grid, radius=3, elitism=False),
        listed=False,
    ),
}
