"""The evaluator: many games of many models at once, by merged game trees.

A network is deterministic, so a model's games with the same history share one node and one forward
pass. The trees of several models grow together, so that one call keeps the books for all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import WIN, feedback_codes
from deap_wordle.game.hard import Bits, Flags, demands, legal_words, obeys
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.boards import Boards
from deap_wordle.policy.games import OWN, UNPLAYED, Games, Outcome

GAMES = 8192  # in the trees at one time; it bounds the memory
_CELLS = 2**19  # scores at a time, so that they stay in cache


class Level(NamedTuple):
    """The nodes of some models' trees after `turn` guesses. At turn 0, each model has one."""

    turn: int
    #: Model `i` has the nodes from `starts[i]` up to `starts[i + 1]`: shape (models + 1,).
    starts: Ints
    #: Each node's parent, among all the nodes of the level before: shape (nodes,).
    parents: Ints
    #: The guesses, as places in `playable`, and their colour codes: shapes (nodes, turn).
    played: Ints
    codes: Ints
    #: What hard mode demands at each node, for `legal_words`; None outside hard mode.
    demanded: Bits | None
    #: The models' words, and then any forced guesses that they lack.
    playable: Vocabulary

    def boards(self, nodes: slice = slice(None)) -> Boards:
        """The boards of some nodes."""
        letters = self.playable.letters.take(self.played[nodes], 0)
        return Boards(letters, self.codes[nodes], self.playable.rules)


#: Gives the guess (nodes,) at each node. It is asked level by level, from turn 0, maybe repeatedly.
Choose = Callable[[Level], Ints]
Score = Callable[[Boards, NDArray[np.float32], Flags], NDArray[np.float32]]


def grow_trees(
    choose: Choose, models: int, games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    """The outcome of each of so many models, whose guesses `choose` gives.

    The games are played 8,192 at a time. Pass several models only if all their games fit in that,
    or a model's nodes would depend on the others.
    """
    count, rules = len(games.answers), playable.rules
    turns = np.full(models * count, rules.loss)
    guesses = np.full((len(turns), rules.turns), UNPLAYED)
    stack = Outcome(turns, guesses, np.full_like(guesses, WIN), playable)
    none = np.empty((models, 0), np.intp)
    demanded = demands(playable.letters[none], none, rules) if hard else None
    roots = Level(0, np.arange(models + 1), np.arange(models), none, none, demanded, playable)
    for start in range(0, len(turns), GAMES):
        _grow(choose, roots, games, np.arange(start, min(start + GAMES, len(turns))), stack)
    parts = (slice(number * count, (number + 1) * count) for number in range(models))
    return [Outcome(turns[own], guesses[own], stack.codes[own], playable, games) for own in parts]


def _grow(choose: Choose, level: Level, games: Games, alive: Ints, outcome: Outcome) -> None:
    """Play the rows `alive` of `outcome`, which has each model's games in turn."""
    playable, rules = level.playable, outcome.rules
    node, game = np.divmod(alive, len(games.answers))  # of each row
    for turn in range(rules.turns):
        guesses = choose(level).take(node)
        if turn < games.openers.shape[1]:
            forced = games.openers[game, turn]
            if level.demanded is not None:
                forced = np.where(obeys(playable, forced, level.demanded[node]), forced, OWN)
            guesses = np.where(forced == OWN, guesses, forced)
        codes = feedback_codes(playable, guesses, games.answers.take(game))
        outcome.guesses[alive, turn], outcome.codes[alive, turn] = guesses, codes
        going = codes != WIN
        outcome.turns[alive[~going]] = turn + 1
        alive, game = alive[going], game[going]
        if turn == rules.turns - 1 or not len(alive):
            return
        history = ((node * len(playable) + guesses) * rules.codes + codes)[going]
        history, node = np.unique(history, return_inverse=True)
        level = _next_level(level, history)


def _next_level(level: Level, history: Ints) -> Level:
    """The level whose nodes are `history` (nodes,): a parent, a guess and a code in one number."""
    playable, demanded, rules = level.playable, level.demanded, level.playable.rules
    parents, rows = np.divmod(history, len(playable) * rules.codes)
    guesses, codes = np.divmod(rows[:, None], rules.codes)
    if demanded is not None:
        demanded = demanded[parents] | demands(playable.letters[guesses], codes, rules)
    return Level(
        level.turn + 1,
        parents.searchsorted(level.starts),
        parents,
        np.concatenate([level.played.take(parents, 0), guesses], 1),
        np.concatenate([level.codes.take(parents, 0), codes], 1),
        demanded,
        playable,
    )


def choose_by_scores(
    score: Score, embeddings: NDArray[np.float32], words: Vocabulary, level: Level
) -> Ints:
    """One model's guesses (nodes,): the first best of its `words` that are not masked."""
    best, step = np.empty(len(level.played), np.intp), max(_CELLS // len(words), 32)
    for start in range(0, len(best), step):
        nodes = slice(start, start + step)
        masked = np.zeros((len(level.played[nodes]), len(level.playable)), bool)
        np.put_along_axis(masked, level.played[nodes], True, 1)
        masked = masked[:, : len(words)]
        scores = score(level.boards(nodes), embeddings, masked)
        if np.shape(scores) != masked.shape:
            raise InputError(
                f"a network's scores must have shape {masked.shape}, which is (boards, words), "
                f"not {np.shape(scores)}"
            )
        if level.demanded is not None:
            masked = masked | ~legal_words(words, level.demanded[nodes])
        picked = np.where(masked, -np.inf, scores).argmax(1)
        barred = masked[np.arange(len(picked)), picked]  # if all the others score minus infinity
        best[nodes] = np.where(barred, masked.argmin(1), picked)
    return best
