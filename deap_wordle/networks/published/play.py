"""The published network's fast play, of a stack of models at once.

Each model's products stay its own, with the shapes that they have when it plays alone: neither the
stack nor the number of workers can change a bit of its scores.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from deap_wordle.game.hard import Bits, legal_words, obeys
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import CODES
from deap_wordle.networks.published.scoring import Scorer
from deap_wordle.networks.published.scratch import Allocate, scratch
from deap_wordle.policy.games import Games, Outcome
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import letter_counts
from deap_wordle.policy.trees import GAMES, Level, grow_trees

_MODELS = 32  # in a stack
_WORDS = 80_000  # of all its models, if they have tails of their own; it bounds the memory
_SHARING = 256  # past so many nodes of a model, it pays to encode each distinct row once
_BLOCK = 128  # states summed at a time, so that they stay in cache
_MASKS = 256  # rows of hard mode's mask at a time


def play_stacks(
    models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """Each model's outcome. They know the same words, and `playable` adds any that are forced."""
    size = min(GAMES // max(len(games.answers), 1), _MODELS)
    if len({id(model.read_tails()) for model in models}) > 1:
        size = min(size, _WORDS // len(playable))
    size, outcomes = max(size, 1), []
    for first in range(0, len(models), size):
        with scratch() as allocate:
            players = list(_players(models[first : first + size], allocate))
            outcomes += grow_trees(_Stack(players).choose, len(players), games, playable, hard)
    return outcomes


class _Player:
    """A model, and the states (nodes, units) of the newest level of its tree."""

    def __init__(self, model: Model, scorer: Scorer, allocate: Allocate) -> None:
        self.forward, self.scorer = Forward(model.read_weights(), allocate), scorer
        self.vocabulary, self.states = model.vocabulary, self.forward.start
        self.opener = self.choose(np.empty((1, 0), np.intp), None)  # while all is still in cache

    def choose(self, played: Ints, demanded: Bits | None) -> Ints:
        """The guess (nodes,) at each node, given its guesses (nodes, turn) and its demands."""
        latents = self.forward.latents(self.states)
        best = self.scorer.best_words(latents, played)
        if demanded is not None:  # most favourites are legal, and need no mask
            illegal = np.flatnonzero(~obeys(self.vocabulary, best, demanded))
            for start in range(0, len(illegal), _MASKS):
                nodes = illegal[start : start + _MASKS]
                legal = legal_words(self.vocabulary, demanded[nodes])
                best[nodes] = self.scorer.best_words(latents[nodes], played[nodes], legal)
        return best

    def descend(
        self, turn: int, playable: Vocabulary, parents: Ints, guesses: Ints, codes: Ints
    ) -> None:
        """Go on to the nodes where `parents` (n,) gain `guesses` (n,) with `codes` (n,)."""
        if len(parents) <= _SHARING:
            parts = self.forward.word_part(turn, playable, guesses, codes)
            self.states = np.add(parts, self.states.take(parents, 0), out=parts)
            return
        distinct, which = np.unique(guesses * CODES + codes, return_inverse=True)
        guesses, codes = np.divmod(distinct, CODES)
        parts = self.forward.word_part(turn, playable, guesses, codes)
        grown = np.empty((len(which), parts.shape[1]), np.float32)
        for start in range(0, len(grown), _BLOCK):
            nodes = slice(start, start + _BLOCK)
            parts.take(which[nodes], 0, out=grown[nodes], mode="clip")  # "raise" would copy `out`
            grown[nodes] += self.states.take(parents[nodes], 0)
        self.states = grown


def _players(models: Sequence[Model], allocate: Allocate) -> Iterator[_Player]:
    scorers: dict[tuple[int, float], Scorer] = {}  # models that share tails share one
    for model in models:
        tails, absent = model.read_tails(), model.traits.absent_letter
        if (key := (id(tails), absent)) not in scorers:
            scorers[key] = Scorer(letter_counts(model.vocabulary, absent), tails, allocate)
        yield _Player(model, scorers[key], allocate)


class _Stack:
    """Gives each player its own nodes of a level."""

    def __init__(self, players: Sequence[_Player]) -> None:
        self._players, self._starts = players, np.arange(len(players) + 1)

    def choose(self, level: Level) -> Ints:
        before, self._starts = self._starts, level.starts
        if not level.turn:
            for player in self._players:
                player.states = player.forward.start
            return np.concatenate([player.opener for player in self._players])
        parents = level.parents - before[:-1].repeat(np.diff(level.starts))
        guesses, codes = level.played[:, -1].copy(), level.codes[:, -1].copy()
        best, spans = np.empty(len(parents), np.intp), pairwise(level.starts.tolist())
        for player, (start, stop) in zip(self._players, spans, strict=True):
            if start < stop:
                own = slice(start, stop)
                demanded = None if level.demanded is None else level.demanded[own]
                player.descend(
                    level.turn - 1, level.playable, parents[own], guesses[own], codes[own]
                )
                best[own] = player.choose(level.played[own], demanded)
        return best
