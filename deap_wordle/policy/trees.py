"""The evaluator: many games of many models at once, by merged game trees.

A network is deterministic, so a model's games with the same history share one node and one forward
pass. The trees of several models grow together, so that one call keeps the books for all.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import WIN, demands, legal_words, marked_rows, obeys
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import OWN, UNPLAYED, Boards, Games, Outcome, slices
from deap_wordle.typing import Flags, Floats, Ints

GAMES = 8192  # in the trees at one time; it bounds the memory
_CELLS = 2**19  # scores at a time, so that they stay in cache


# Once glibc has freed a block this large, it keeps smaller ones for reuse: see mallopt(3).
# Otherwise every level's arrays are fresh pages, which costs a tenth of the time.
np.empty(30_000_000, np.uint8)


class Level(NamedTuple):
    """The nodes of some models' trees after `turn` guesses. At turn 0, each model has one."""

    turn: int
    #: Model `i` has the nodes from `starts[i]` up to `starts[i + 1]`: shape (models + 1,).
    starts: Ints
    #: Each node's parent, among all the nodes of the level before, or its model: shape (nodes,).
    parents: Ints
    #: The guesses, as places in `playable`: shape (nodes, turn).
    played: Ints
    #: Their colour codes: shape (nodes, turn), or (nodes, turn, boards) if there are several.
    codes: Ints
    #: Which boards are still to be solved: shape (nodes, boards).
    unsolved: Flags
    #: What hard mode demands at each node, for `legal_words`; None outside hard mode.
    demanded: Ints | None
    #: The models' words, and then any forced guesses that they lack.
    playable: Vocabulary

    def boards(self, nodes: Any = slice(None)) -> Boards:
        """The unsolved boards of some nodes."""
        letters = self.playable.letters.take(self.played[nodes], 0)
        rules = self.playable.rules
        if rules.boards == 1:
            return Boards(letters, self.codes[nodes], rules)
        games, boards = np.nonzero(self.unsolved[nodes])
        return Boards(letters[games], self.codes[nodes][games, :, boards], rules, games)


#: Gives the guess (nodes,) at each node. It is asked level by level, from turn 0, maybe repeatedly.
Choose = Callable[[Level], Ints]
Score = Callable[[Boards, Any, Flags], Floats]


def grow_trees(
    choose: Choose,
    models: int,
    games: Games,
    playable: Vocabulary,
    hard: bool,
    at_once: int = GAMES,
) -> list[Outcome]:
    """The outcome of each of so many models, whose guesses `choose` gives.

    The games are played `at_once` at a time. Pass several models only if all their games fit in
    that, or a model's nodes would depend on the others.
    """
    count = len(games.answers)
    rules = playable.rules
    turns = np.full(models * count, rules.loss)
    guesses = np.full((len(turns), rules.turns), UNPLAYED)
    codes = np.full(guesses.shape + games.answers.shape[1:], WIN)
    stack = Outcome(turns, guesses, codes, playable, games)
    for part in slices(len(turns), at_once):
        _grow(choose, stack, hard, np.arange(len(turns))[part])
    parts = (slice(number * count, (number + 1) * count) for number in range(models))
    return [Outcome(turns[own], guesses[own], codes[own], playable, games) for own in parts]


def _grow(choose: Choose, stack: Outcome, hard: bool, alive: Ints) -> None:
    """Play the rows `alive` of `stack`, which has each model's games in turn."""
    count, rules, playable = len(stack.games.answers), stack.rules, stack.vocabulary
    # For each row: its node in the level before, and a number for its history.
    node = history = alive // count
    starts = np.arange(len(stack.turns) // count + 1)
    unsolved = np.ones((len(alive), rules.boards), bool)
    for turn in range(rules.turns):
        _, first, children = np.unique(history, return_index=True, return_inverse=True)
        parents, node, rows = node[first], children, alive[first]
        starts = parents.searchsorted(starts)
        played = stack.guesses.take(rows, 0)[:, :turn]
        shown = stack.codes.take(rows, 0)[:, :turn]
        demanded = demands(playable, played, shown) if hard else None
        level = Level(turn, starts, parents, played, shown, unsolved[first], demanded, playable)

        guesses = choose(level).take(node)
        now = stack.games.take(alive % count)
        if turn < now.openers.shape[1]:
            forced = now.openers[:, turn]
            if demanded is not None:
                forced = np.where(obeys(playable, forced, demanded[node]), forced, OWN)
            guesses = np.where(forced == OWN, guesses, forced)
        answers = now.answers.reshape(unsolved.shape)
        unsolved &= answers != guesses[:, None]
        codes = marked_rows(playable, guesses, answers, now.luck, turn) * unsolved
        stack.guesses[alive, turn] = guesses
        stack.codes[alive, turn] = codes.reshape(now.answers.shape)
        going = unsolved.any(1)
        stack.turns[alive[~going]] = turn + 1
        if not going.any():
            return

        # Games of several boards hardly ever share a history, so each has its own node.
        history = alive
        if rules.boards == 1:
            history = (node * len(playable) + guesses) * rules.codes + codes[:, 0]
        alive, node, history, unsolved = alive[going], node[going], history[going], unsolved[going]


def game_scores(score: Score, boards: Boards, embeddings: Any, played: Flags) -> Any:
    """Each word's score (games, words), added over the boards of games that have `played` some."""
    played = played.copy() if boards.games is None else played[boards.games]
    scores = score(boards, embeddings, played)
    if np.shape(scores) != played.shape:
        raise InputError(
            f"a network's scores must have shape {played.shape}, which is (boards, words), "
            f"not {np.shape(scores)}"
        )
    if boards.games is None:
        return scores
    return np.add.reduceat(scores, np.unique(boards.games, return_index=True)[1])


def masked_scores(
    score: Score, embeddings: Any, words: Vocabulary, level: Level, nodes: slice
) -> Any:
    """One model's scores (nodes, words), in which only a masked word has minus infinity."""
    masked = np.zeros((len(level.played[nodes]), len(level.playable)), bool)
    np.put_along_axis(masked, level.played[nodes], True, 1)
    masked = masked[:, : len(words)]
    scores = game_scores(score, level.boards(nodes), embeddings, masked)
    if level.demanded is not None:
        masked |= ~legal_words(words, level.demanded[nodes])
    return np.where(masked, -np.inf, np.maximum(scores, np.finfo(np.float32).min))


def choose_by_scores(score: Score, embeddings: Any, words: Vocabulary, level: Level) -> Ints:
    """One model's guesses (nodes,): the first best of its `words` that are not masked."""
    step = max(_CELLS // len(words), 32) // words.rules.boards
    parts = slices(len(level.played), step)
    return np.hstack([masked_scores(score, embeddings, words, level, p).argmax(1) for p in parts])
