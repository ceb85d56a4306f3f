"""What the loop measures beside fitness: expansion shock, diversity and reproduction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from deap_wordle.operators.inject import tail_lengths
from deap_wordle.operators.score import draw_games, sample_games
from deap_wordle.policy.games import OWN, UNPLAYED, Games
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import play_population

_SHOCK_GAMES = 150


class Shock(NamedTuple):
    """One genome's play on its old words, in the same games just before and after injection."""

    wins_before: int
    wins_after: int
    own_guesses: int  # after injection, as is the next
    new_word_guesses: int
    old_tail_length: float  # medians
    new_tail_length: float


def shock_games(model: Model, rng: np.random.Generator) -> Games:
    """The games that measure a model's shock, alike under every preset so that runs compare."""
    return draw_games(partial(sample_games, count=_SHOCK_GAMES), model.answers, rng)


def measure_shocks(
    old: Sequence[Model], new: Sequence[Model], games: Games, *, hard: bool = False
) -> list[Shock]:
    """Compare models with themselves after injection, on games among the old words of them all."""
    known = len(old[0].words)
    befores, afters = (play_population(models, games, hard=hard) for models in (old, new))
    return [
        Shock(
            int(before.won.sum()),
            int(after.won.sum()),
            int((after.guesses != UNPLAYED).sum() - (games.openers != OWN).sum()),
            int((after.guesses >= known).sum()),
            float(np.median(tail_lengths(was.read_tails()))),
            float(np.median(tail_lengths(now.read_tails()[known:]))),
        )
        for was, now, before, after in zip(old, new, befores, afters, strict=True)
    ]


def mean_tail_length(model: Model) -> float:
    """The mean length of a model's tails."""
    tails = model.read_tails()
    return float(np.sqrt(np.einsum("ij,ij->i", tails, tails)).mean())


def shock_summary(shocks: Sequence[Shock]) -> dict[str, float]:
    """A shard's effect on the population. A ratio to nothing is left out."""
    if not shocks:
        return {}
    before, after, guesses, to_new, old_length, new_length = np.array(shocks).T
    summary = {
        "old_tail_length": float(np.median(old_length)),
        "new_tail_length": float(np.median(new_length)),
    }
    for name, part, whole in ("wins_kept", after, before), ("new_word_share", to_new, guesses):
        if whole.any():
            summary[name] = float(part.sum() / whole.sum())
    return summary


def diversity(sketches: Sequence[Floats]) -> float:
    """The root mean square distance between the weights of two different genomes."""
    if len(sketches) < 2:
        return 0.0
    return float(np.sqrt(2 * np.var(sketches, 0, dtype=np.float64, ddof=1).sum()))


def reproduction(
    parents: Sequence[int], sources: Iterable[tuple[int | None, int | None]]
) -> dict[str, float]:
    """How a generation's ids shared in the next, given each successor's parent and mate.

    A survivor is its own parent, so it counts as one child of itself.
    """
    children = Counter(parent for pair in sources for parent in set(pair))
    counts = np.array([children[parent] for parent in parents])
    return {
        "childless_share": float((counts == 0).mean()),
        "offspring_sd": float(counts.std()),
        "offspring_max": int(counts.max()),
        "effective_parents": float(counts.sum() ** 2 / max((counts**2).sum(), 1)),
    }
