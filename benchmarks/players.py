"""Players that never evolved, for scale: two that use no network, and `tuned`'s founders.

Like the network, they guess only listed words.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from common import make_parser, over_seeds, scores, word_list
from numpy.typing import NDArray

import deap_wordle as dw

Ints = NDArray[np.intp]
Player = Callable[[Ints], int]  # from the words still consistent, to a guess

CODES, LOSS = 3**5, 7


def feedback_table(words: list[str]) -> Ints:
    """The colours of every guess (rows) at every answer (columns), as numbers in base 3."""
    letters = np.array([list(word.encode()) for word in words], np.uint8).T  # (5, words)
    table = np.zeros((len(words), len(words)), np.intp)
    for codes, guess in zip(table, letters.T, strict=True):
        missed = letters != guess[:, None]
        for place, letter in enumerate(guess):
            spare = (missed & (letters == letter)).sum(0)
            claimed = missed[:place][guess[:place] == letter].sum(0)
            codes += 3**place * missed[place] * (1 + (spare <= claimed))
    return table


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


def play(player: Player, table: Ints, forced: int, rng: np.random.Generator) -> Ints:
    """The guesses that each word took after `forced` random ones, 7 for a loss."""
    turns = np.full(len(table), LOSS)
    for answer in range(len(table)):
        consistent = np.arange(len(table))
        openers = rng.choice(np.delete(consistent, answer), forced, replace=False)
        for turn in range(LOSS - 1):
            guess = openers[turn] if turn < forced else player(consistent)
            if guess == answer:
                turns[answer] = turn + 1
                break
            consistent = consistent[table[guess, consistent] == table[guess, answer]]
    return turns


def without_network(make: Callable[..., Player], table: Ints, seed: int) -> dict[str, float]:
    player = make(table, rng := np.random.default_rng(seed))
    own, one, two = (play(player, table, forced, rng) for forced in range(3))
    games = {"own opener": own, "random opener": one, "two random guesses": two}
    rates = {name: 100 * (turns < LOSS).mean() for name, turns in games.items()}
    return rates | {"mean guesses": own[own < LOSS].mean()}


def founders(words: list[str], seed: int, count: int) -> dict[str, dw.Model]:
    """The median and the best of one generation, with every word's tail wired from the start."""
    toolbox = dw.make_toolbox(words, seed=seed, start_words="all")
    drawn = dw.ea_curriculum(toolbox.population(n=count), toolbox, 0, verbose=False)[0]
    return {
        "the median founder": sorted(drawn, key=lambda one: one.fitness)[count // 2],
        f"the best of {count} founders": dw.choose_champion(drawn, seed=seed),
    }


def main() -> None:
    args = make_parser(__doc__, seeds=5).parse_args()
    words, rows = word_list(args), []
    table = feedback_table(words)
    for seed in range(1, args.seeds + 1):
        for name, model in founders(words, seed, 8 if args.quick else 64).items():
            rows.append({"player": name} | scores(model))
        for make in random_consistent, greedy_entropy:
            name = make.__name__.replace("_", " ")
            rows.append({"player": name} | without_network(make, table, seed))
    print(over_seeds(pd.DataFrame(rows), "player"))


if __name__ == "__main__":
    main()
