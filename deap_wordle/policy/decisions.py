"""A model's whole game tree, with the runners-up at each node."""

from typing import Any, NamedTuple

import numpy as np

from deap_wordle.game.feedback import colours_of
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.words import Ints
from deap_wordle.policy.games import UNPLAYED, Boards, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread, play

_RUNNERS_UP = 3
_CELLS = 2**21  # scores at a time; it bounds the memory


class Decision(NamedTuple):
    """What a model does on one board, and on those that can follow it."""

    #: Its guess and then the runners-up, as places in its words.
    ranked: list[int]
    #: The next decision, for each row of colours that leaves a game to play.
    children: dict[str, "Decision"]


def decision_tree(model: Model, *, hard: bool = False) -> Decision:
    """The decisions on every board that comes up when one of the model's words is the answer."""
    outcome = play(model, fresh_games(np.arange(len(model.words))), hard=hard)
    nodes: dict[tuple[int, ...], Decision] = {}
    for turn in range(model.rules.turns):
        if not len(games := np.flatnonzero(outcome.guesses[:, turn] != UNPLAYED)):
            break
        codes, first = np.unique(outcome.codes[games, :turn], axis=0, return_index=True)
        ranks = _rank(model, outcome.guesses[games[first], : turn + 1], codes, hard)
        for path, ranked in zip(map(tuple, codes.tolist()), ranks, strict=True):
            nodes[path] = Decision(ranked, {})
            if path:
                nodes[path[:-1]].children[colours_of(path[-1], model.rules.length)] = nodes[path]
    return nodes[()]


def _rank(model: Model, guesses: Ints, codes: Ints, hard: bool) -> list[list[int]]:
    """The last of each row of `guesses` (n, turn + 1), and the words that score next best.

    The boards are the earlier guesses, with their `codes` (n, turn).
    """
    weights: Any = model.read_weights()
    words, embeddings, ranks = model.vocabulary, model.embeddings(), []
    for start in range(0, len(guesses), step := max(_CELLS // len(words), 1)):
        played, chosen = np.hsplit(guesses[start : start + step], [-1])
        boards = Boards(words.letters[played], codes[start : start + step], words.rules)
        masked = np.zeros((len(boards), len(words)), bool)
        np.put_along_axis(masked, played, True, 1)
        with one_thread():
            scores = model.network.scores(weights, boards, embeddings, masked.copy())
        if hard:
            masked |= ~legal_words(words, demands(boards.letters, boards.codes, words.rules))
        scores, picks = np.where(masked, -np.inf, scores), [chosen]
        for _ in range(_RUNNERS_UP):
            np.put_along_axis(scores, picks[-1], -np.inf, 1)
            best = scores.argmax(1, keepdims=True)
            picks.append(np.where(np.take_along_axis(scores, best, 1) > -np.inf, best, chosen))
        ranks += [list(dict.fromkeys(row)) for row in np.hstack(picks).tolist()]
    return ranks
