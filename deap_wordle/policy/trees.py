"""The evaluator: many games of many models at once, by merged game trees.

The policy is deterministic, so a model's games with the same history share one node and one forward
pass. The trees of a stack of models grow together, so that one call keeps the books for all. Each
model's products stay its own, with the shapes that they have when it plays alone: neither the stack
nor the number of workers can change a bit of its scores.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from deap_wordle.game.feedback import CODES, LOSS, MAX_GUESSES, WIN, feedback_codes
from deap_wordle.game.hard import Bits, demands, legal_words, obeys
from deap_wordle.game.words import WORD_LENGTH, Ints, Vocabulary
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.forward import Network
from deap_wordle.policy.games import OWN, UNPLAYED, Games, Outcome
from deap_wordle.policy.model import Model, letter_counts
from deap_wordle.policy.scoring import Scorer
from deap_wordle.policy.scratch import Allocate, scratch

_GAMES = 8192  # in one stack's trees; it bounds the memory
_MODELS = 32  # in a stack
_WORDS = 80_000  # of all its models, if they have tails of their own; that too bounds the memory
_SHARING = 256  # past so many nodes of a model, it pays to encode each distinct row once
_BLOCK = 128  # states summed at a time, so that they stay in cache
_MASKS = 256  # rows of hard mode's mask at a time


def play_trees(
    models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """Each model's outcome. They know the same words, and `playable` adds any that are forced."""
    size = min(_GAMES // max(len(games.answers), 1), _MODELS)
    if len({id(model.read_tails()) for model in models}) > 1:
        size = min(size, _WORDS // len(playable))
    size, outcomes = max(size, 1), []
    with one_thread():
        for first in range(0, len(models), size):
            with scratch() as allocate:
                players = list(_players(models[first : first + size], allocate))
                outcomes += _play_stack(players, playable, games, hard)
    return outcomes


class _Player:
    """A model, and the states (nodes, units) of the newest level of its tree."""

    def __init__(self, model: Model, scorer: Scorer, allocate: Allocate) -> None:
        self.network, self.scorer = Network(model.read_weights(), allocate), scorer
        self.vocabulary, self.states = model.vocabulary, self.network.start
        self.opener = self.choose(np.empty((1, 0), np.intp), None)  # while all is still in cache

    def choose(self, played: Ints, demanded: Bits | None) -> Ints:
        """The guess (nodes,) at each node, given its guesses (nodes, turn) and its demands."""
        latents = self.network.latents(self.states)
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
            parts = self.network.word_part(turn, playable, guesses, codes)
            self.states = np.add(parts, self.states.take(parents, 0), out=parts)
            return
        distinct, which = np.unique(guesses * CODES + codes, return_inverse=True)
        parts = self.network.word_part(turn, playable, *np.divmod(distinct, CODES))
        grown = np.empty((len(which), parts.shape[1]), np.float32)
        for start in range(0, len(grown), _BLOCK):
            nodes = slice(start, start + _BLOCK)
            parts.take(which[nodes], 0, out=grown[nodes], mode="clip")  # "raise" would copy `out`
            grown[nodes] += self.states.take(parents[nodes], 0)
        self.states = grown


def _players(models: Sequence[Model], allocate: Allocate) -> Iterator[_Player]:
    scorers: dict[tuple[int, float], Scorer] = {}  # models that share tails share one
    for model in models:
        model.check_shapes()
        tails, absent = model.read_tails(), model.traits.absent_letter
        if (key := (id(tails), absent)) not in scorers:
            scorers[key] = Scorer(letter_counts(model.vocabulary, absent), tails, allocate)
        yield _Player(model, scorers[key], allocate)


def _play_stack(
    players: Sequence[_Player], playable: Vocabulary, games: Games, hard: bool
) -> list[Outcome]:
    count = len(games.answers)
    turns = np.full(len(players) * count, LOSS)
    guesses = np.full((len(turns), MAX_GUESSES), UNPLAYED)
    stack = Outcome(turns, guesses, np.full_like(guesses, WIN))
    for start in range(0, len(turns), _GAMES):
        rows = np.arange(start, min(start + _GAMES, len(turns)))
        _grow(players, playable, games, hard, rows, stack)
    parts = (slice(number * count, (number + 1) * count) for number in range(len(players)))
    return [Outcome(turns[own], guesses[own], stack.codes[own]) for own in parts]


def _grow(
    players: Sequence[_Player],
    playable: Vocabulary,
    games: Games,
    hard: bool,
    alive: Ints,
    outcome: Outcome,
) -> None:
    """Play the rows `alive` of `outcome`, which has each player's games in turn."""
    node, game = np.divmod(alive, len(games.answers))  # of each row
    starts = np.arange(len(players) + 1)  # of each player's nodes
    played = np.empty((len(players), 0), np.intp)  # of each node
    demanded = np.zeros((len(players), WORD_LENGTH), np.int64)
    best = np.concatenate([player.opener for player in players])
    for player in players:
        player.states = player.network.start
    for turn in range(MAX_GUESSES):
        guesses = best.take(node)
        if turn < games.openers.shape[1]:
            forced = games.openers[game, turn]
            if hard:
                forced = np.where(obeys(playable, forced, demanded[node]), forced, OWN)
            guesses = np.where(forced == OWN, guesses, forced)
        codes = feedback_codes(playable, guesses, games.answers.take(game))
        outcome.guesses[alive, turn], outcome.codes[alive, turn] = guesses, codes
        going = codes != WIN
        outcome.turns[alive[~going]] = turn + 1
        alive, game = alive[going], game[going]
        if turn == MAX_GUESSES - 1 or not len(alive):
            return

        history = ((node * len(playable) + guesses) * CODES + codes)[going]
        history, node = np.unique(history, return_inverse=True)
        parents, rows = np.divmod(history, len(playable) * CODES)
        guesses, codes = np.divmod(rows, CODES)
        played = np.concatenate([played.take(parents, 0), guesses[:, None]], 1)
        if hard:
            demanded = demanded[parents] | demands(playable.letters[guesses, None], codes[:, None])
        before, starts = starts, np.searchsorted(parents, starts)
        parents -= before[:-1].repeat(np.diff(starts))

        best = np.empty(len(rows), np.intp)
        for player, (start, stop) in zip(players, pairwise(starts.tolist()), strict=True):
            if start < stop:
                own = slice(start, stop)
                player.descend(turn, playable, parents[own], guesses[own], codes[own])
                best[own] = player.choose(played[own], demanded[own] if hard else None)
