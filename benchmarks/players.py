"""Two players that use no network, for scale. Like the network, they guess only listed words."""

from collections.abc import Callable
from functools import cache

import numpy as np

from deap_wordle.game.feedback import CODES, LOSS, MAX_GUESSES, feedback_codes
from deap_wordle.game.words import Ints, Vocabulary
from deap_wordle.policy.games import Games

Player = Callable[[Ints], int]  # from the words still consistent, to a guess


def feedback_table(words: list[str]) -> Ints:
    """The code of every guess (rows) at every answer (columns)."""
    vocabulary, numbers = Vocabulary.of(words), np.arange(len(words))
    return np.stack([feedback_codes(vocabulary, guess[None], numbers) for guess in numbers])


def random_consistent(table: Ints, rng: np.random.Generator) -> Player:
    """Any word that could still be the answer."""
    return lambda consistent: int(rng.choice(consistent))


def greedy_entropy(table: Ints, rng: np.random.Generator) -> Player:
    """The word whose colours say most; among equals, one that could be the answer."""
    starts = CODES * np.arange(len(table))[:, None]
    sizes = np.arange(len(table) + 1)
    weight = np.log2(np.maximum(sizes, 1))

    @cache
    def best(consistent: tuple[int, ...]) -> int:
        groups = table[:, consistent] + starts
        uncertainty = weight[np.bincount(groups.ravel())[groups]].sum(1)
        uncertainty[list(consistent)] -= 1e-6
        return int(uncertainty.argmin())

    return lambda words: int(words[0]) if len(words) <= 2 else best(tuple(words.tolist()))


def play(player: Player, table: Ints, games: Games) -> Ints:
    """The guesses that each game took, 7 for a loss."""
    turns = np.full(len(games.answers), LOSS)
    for game, (answer, openers) in enumerate(zip(*games, strict=True)):
        consistent = np.arange(len(table))
        for turn in range(MAX_GUESSES):
            guess = openers[turn] if turn < len(openers) else player(consistent)
            if guess == answer:
                turns[game] = turn + 1
                break
            consistent = consistent[table[guess, consistent] == table[guess, answer]]
    return turns
