"""The presets: two sets of registrations, made of the same parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from deap_wordle.errors import check_choice, check_number
from deap_wordle.evolution.grid import vary_on_grid
from deap_wordle.evolution.limits import MAX_GAMES
from deap_wordle.evolution.spread import spread_everywhere, spread_in_rings
from deap_wordle.operators.initialise import init_he_normal, init_tied
from deap_wordle.operators.inject import HINTS, INJECTIONS
from deap_wordle.operators.mate import mate_blend, mate_blocks
from deap_wordle.operators.mutate import mutate_sparse, mutate_tied
from deap_wordle.operators.score import DrawGames, sample_games, three_games_per_word
from deap_wordle.operators.select import select_ranked

SPREADS = {"global": spread_everywhere, "spatial": spread_in_rings}


@dataclass(frozen=True)
class Preset:
    """Operators, and the choices that `make_toolbox` lets a user override."""

    initialise: Callable[..., Any]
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

    def __post_init__(self) -> None:
        if self.games is not None:
            check_number("games", self.games, 1, MAX_GAMES, whole=True)
        check_number("colour_credit", self.colour_credit, 0)
        check_number("cxpb", self.cxpb, 0, 1)
        check_number("mutpb", self.mutpb, 0, 1)
        check_choice("injection", self.injection, INJECTIONS)
        check_choice("hints", self.hints, HINTS)
        check_choice("spread", self.spread, SPREADS)

    def overridden(self, **given: Any) -> "Preset":
        """A checked copy with the `given` choices. None keeps the preset's own."""
        return replace(self, **{name: value for name, value in given.items() if value is not None})


PRESETS = {
    "tuned": Preset(
        initialise=init_tied,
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
    ),
    "classic": Preset(
        initialise=init_he_normal,
        mutate=mutate_sparse,
        mate=mate_blocks,
        select=partial(select_ranked, pressure=0.5),
        vary=partial(vary_on_grid, radius=3, elitism=False),
        draw_games=three_games_per_word,
        games=None,
        colour_credit=0.0,
        cxpb=1.0,
        mutpb=1.0,
        injection="median",
        hints="anagrams",
        spread="spatial",
        island_size=None,
    ),
}
