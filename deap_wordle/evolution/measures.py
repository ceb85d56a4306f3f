"""What the loop measures beside fitness: expansion shock, diversity and reproduction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import LOSS
from deap_wordle.operators.inject import tail_lengths
from deap_wordle.operators.score import sample_games
from deap_wordle.policy.games import OWN, UNPLAYED, Games
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import WEIGHTS, Floats
from deap_wordle.policy.play import play

_SHOCK_GAMES = 150
_FINGERPRINT = 256


class Shock(NamedTuple):
    """One genome's play on its old words, in the same games just before and after injection."""

    wins_before: int
    wins_after: int
    own_guesses: int  # after injection, as is the next
    new_word_guesses: int
    old_tail_length: float  # medians
    new_tail_length: float


def shock_games(known: int, rng: np.random.Generator) -> Games:
    """The games that measure shock, alike under every preset so that runs compare."""
    return sample_games(known, rng, count=_SHOCK_GAMES)


def measure_shock(old: Model, new: Model, games: Games) -> Shock:
    """Compare a model with itself after injection, on games among the old words."""
    known = len(old.words)
    before, after = play(old, games), play(new, games)
    return Shock(
        int((before.turns < LOSS).sum()),
        int((after.turns < LOSS).sum()),
        int((after.guesses != UNPLAYED).sum() - (games.openers != OWN).sum()),
        int((after.guesses >= known).sum()),
        float(np.median(tail_lengths(old.tails))),
        float(np.median(tail_lengths(new.tails[known:]))),
    )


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


@cache
def _signs() -> Floats:
    signs = np.random.default_rng(0).choice([-1, 1], (WEIGHTS // _FINGERPRINT, _FINGERPRINT))
    return signs.astype(np.float32)


def fingerprint(model: Model) -> Floats:
    """A count sketch (256,) of the weights. It keeps distances, and is small enough to send."""
    sketch: Floats = np.einsum("ij,ij->j", model.weights.reshape(-1, _FINGERPRINT), _signs())
    return sketch


def diversity(fingerprints: Sequence[Floats]) -> float:
    """The root mean square distance between the weights of two different genomes."""
    if len(fingerprints) < 2:
        return 0.0
    return float(np.sqrt(2 * np.var(fingerprints, 0, dtype=np.float64, ddof=1).sum()))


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
