"""The presets: sets of registrations, made of the same parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deap_wordle.errors import check_choice, check_number
from deap_wordle.evolution.grid import vary_on_grid
from deap_wordle.evolution.limits import MAX_GAMES
from deap_wordle.evolution.spread import spread_everywhere, spread_from_centres, spread_in_rings
from deap_wordle.operators.initialise import init_he_normal
from deap_wordle.operators.inject import HINTS, INJECTIONS
from deap_wordle.operators.mate import mate_blend, mate_blocks, mate_published
from deap_wordle.operators.mutate import mutate_genes, mutate_sparse, mutate_tied
from deap_wordle.operators.score import DrawGames, sample_games, three_games_per_word
from deap_wordle.operators.select import select_ranked, select_roulette, select_sqrt_rank

SPREADS = {
    "global": spread_everywhere,
    "spatial": spread_in_rings,
    "scattered": spread_from_centres,
}
SELECTIONS = ("ranked", "roulette")


@dataclass(frozen=True)
class Preset:
    """Operators, and the choices that `make_toolbox` lets a user override."""

    prior: str  # what is designed, as reports say it
    encoding: str
    mutate: Callable[..., Any]
    mate: Callable[..., Any]
    select: Callable[..., Any]
    vary: Callable[..., Any]
    draw_games: DrawGames  # used while `games` is None
    games: int | None
    colour_credit: float
    cxpb: float
    mutpb: float
    injection: str
    hints: str
    spread: str
    island_size: int | None  # `train` splits the population so, unless told otherwise
    selection: str = "ranked"
    initialise: Callable[..., Any] | None = None  # None draws the encoding's genes
    # Released programs hand populations to NumPy, which would take sequences apart.
    sequence: bool = False
    # The other defaults of `train`.
    search: str = "grid"
    population: int = 64
    generations: int = 80
    shard_every: int | None = None

    def __post_init__(self) -> None:
        if self.games is not None:
            check_number("games", self.games, 1, MAX_GAMES, whole=True)
        check_number("colour_credit", self.colour_credit, 0)
        check_number("cxpb", self.cxpb, 0, 1)
        check_number("mutpb", self.mutpb, 0, 1)
        check_choice("injection", self.injection, INJECTIONS)
        check_choice("hints", self.hints, HINTS)
        check_choice("spread", self.spread, SPREADS)
        check_choice("selection", self.selection, SELECTIONS)

    def overridden(self, **given: Any) -> "Preset":
        """A checked copy with the `given` choices. None keeps the preset's own."""
        return replace(self, **{name: value for name, value in given.items() if value is not None})

    def selecting(self) -> tuple[Callable[..., Any], Callable[..., Any]]:
        """Its `select` and `vary`. Under roulette, the occupant mates with a neighbour."""
        if self.selection == "ranked":
            return self.select, self.vary
        return select_roulette, partial(self.vary, elitism=False, occupant="parent")


_TUNED = Preset(
    prior=(
        "Designed: detectors for letters that are found, ruled out or untried, a green's pull "
        "against a yellow's, and tails that spell the first words. Evolved: the 97 tied genes "
        "that say what each is worth."
    ),
    encoding="tied",
    mutate=mutate_tied,
    mate=mate_blend,
    select=select_ranked,
    vary=vary_on_grid,
    draw_games=sample_games,
    games=128,
    colour_credit=0.5,
    cxpb=1.0,
    mutpb=1.0,
    injection="calibrated",
    hints="rotations",
    spread="global",
    island_size=16,
)
_CLASSIC = Preset(
    prior="Designed: only the network's shape. Its weights and first tails start at random.",
    encoding="direct",
    initialise=init_he_normal,
    mutate=mutate_sparse,
    mate=mate_published,
    select=select_sqrt_rank,
    vary=partial(vary_on_grid, radius=2, elitism=False),
    draw_games=three_games_per_word,
    games=None,
    colour_credit=0.0,
    cxpb=1.0,
    mutpb=1.0,
    injection="median",
    hints="published",
    spread="scattered",
    island_size=None,
)

PRESETS = {
    "tuned": _TUNED,
    "symmetric": replace(
        _TUNED,
        prior=(
            "Designed: units that remember each letter's colour and position, alike for all "
            "colours, and tails that spell the first words. Evolved: what each colour means, and "
            "every preference among words."
        ),
        encoding="symmetric",
        sequence=True,
        mutate=mutate_genes,
        games=96,
        colour_credit=0.0,
        island_size=None,
        search="es",
        population=32,
        generations=200,
    ),
    "classic": _CLASSIC,
    # What `classic` was in the first release. The runs that began with it go on with it.
    "classic-1": replace(
        _CLASSIC,
        mate=mate_blocks,
        select=partial(select_ranked, pressure=0.5),
        vary=partial(vary_on_grid, radius=3, elitism=False),
        hints="anagrams",
        spread="spatial",
    ),
}
