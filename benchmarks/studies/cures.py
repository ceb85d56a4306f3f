"""Does any of these operators cure the default run's last losses?

    python benchmarks/studies/cures.py --out results/cures [--words FILE] [--workers N]

Each arm is the default run with one idea swapped in.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

import deap_wordle as dw


def default(toolbox: dw.Toolbox) -> None:
    """The control."""


def adaptive_steps(toolbox: dw.Toolbox) -> None:
    def mutate(individual: Any) -> tuple[dw.Genome]:
        individual.sigma = getattr(individual, "sigma", 0.5) * dw.random_stream().lognormal(0, 0.3)
        return dw.mutate_tied(individual, sigma=(individual.sigma, individual.sigma))

    toolbox.register("mutate", mutate)


def free_weights(toolbox: dw.Toolbox) -> None:
    """Beside the tied steps, single weights of the head and single tail values move."""

    def mutate(individual: dw.Genome) -> tuple[dw.Genome]:
        rng = dw.random_stream()
        for values in individual.layers["head"].weight[:78], individual.tails:
            places = tuple(rng.integers(size, size=40) for size in values.shape)
            values[places] += rng.normal(0, 0.05, 40)
        return dw.mutate_tied(individual)

    toolbox.register("mutate", mutate)


def keep_games(individual: Any) -> tuple[float]:
    """The default fitness, which also leaves the games on the individual."""
    outcome = dw.play_generation(individual)
    individual.turns, individual.guessed = outcome.turns, outcome.guesses
    return (outcome.classic_score + 0.5 * outcome.colour_credit,)


def aimed_mutation(toolbox: dw.Toolbox) -> None:
    """The tails of the words guessed in a parent's lost games take random steps."""

    def mutate(individual: Any) -> tuple[dw.Genome]:
        words = np.unique(individual.guessed[individual.turns == 7, 2:])
        individual.tails[words] += dw.random_stream().normal(0, 0.02, (len(words), 38))
        return dw.mutate_tied(individual)

    toolbox.register("evaluate", keep_games)
    toolbox.register("mutate", mutate)


def lexicase(toolbox: dw.Toolbox) -> None:
    def select(individuals: Sequence[Any], k: int) -> list[dw.Genome]:
        turns, rng = np.array([individual.turns for individual in individuals]), dw.random_stream()
        # A lexicographic sort on shuffled games is lexicase selection.
        return [individuals[np.lexsort(rng.permutation(turns.T))[0]] for _ in range(k)]

    toolbox.register("evaluate", keep_games)
    toolbox.register("select", select)


def hard_words(toolbox: dw.Toolbox) -> None:
    """Answers are drawn in proportion to their family: the words that differ in one letter."""
    patterns = [[word[:i] + "_" + word[i + 1 :] for i in range(5)] for word in toolbox.words]
    counts = Counter(pattern for own in patterns for pattern in own)
    weights = np.array([sum(counts[pattern] for pattern in own) - 4.0 for own in patterns])

    def games(known: int, rng: np.random.Generator, count: int = 128) -> dw.Games:
        answers = rng.choice(known, count, p=weights[:known] / weights[:known].sum())
        openers = (answers + rng.integers(1, known, count)) % known
        openers[: count // 3] = -1  # as in the default sample, a third use the model's own
        return dw.Games(answers, openers[:, None])

    toolbox.register("games", games)


def evolve(
    cure: Callable[[dw.Toolbox], None], words: list[str], quick: bool, seed: int, recorder: Any
) -> None:
    cure(toolbox := dw.make_toolbox(words, seed=seed))
    size, ngen = (8, 1) if quick else (64, 80)
    population = toolbox.population(n=size)
    dw.ea_curriculum(population, toolbox, ngen, verbose=False, islands=4, recorder=recorder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument("--words", metavar="FILE", help="a word list (default: the bundled one)")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to check that it runs")
    args = parser.parse_args()
    words = dw.read_words(args.words) if args.words else dw.bundled_words()
    words = words[:60] if args.quick else words
    cures = default, adaptive_steps, free_weights, aimed_mutation, hard_words, lexicase
    arms = {cure.__name__: partial(evolve, cure, words, args.quick) for cure in cures}
    print(dw.run_study(arms, args.out, args.seeds, workers=args.workers))


if __name__ == "__main__":
    main()
