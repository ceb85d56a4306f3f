"""Make a bundled attention model again: `general`, `general-fibble` or `general-counts`.

Each generation plays one of the marking's games on one of the bundled lists, in turn, and the lists
grow as shards would. The result is the strategy's last centroid. No other list has a part in it,
and there are no gradients.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

import deap_wordle as dw
from deap_wordle.game.rules import MASTERMIND, all_codes
from deap_wordle.operators.context import seeded
from deap_wordle.operators.score import draw_games

SEED, POPULATION, GENERATIONS = 1, 48, 200
START_WORDS, GROWING = 20, 0.7  # the lists are whole after this share of the generations
#: The games of each marking, with the length of their words.
GAMES = {
    "wordle": [("wordle", 4), ("wordle", 5), ("quordle", 5), ("wordle", 4), ("wordle", 6)],
    "fibble": [("fibble", 5), ("fibble", 4), ("fibble", 5), ("fibble", 6)],
    "counts": [("counts", 5), ("mastermind", 4), ("counts", 5), ("counts", 4)],
}


def toolbox_for(game: str, length: int, grown: float) -> dw.Toolbox:
    """A toolbox whose individuals know a part of the list, from the first words (0) to all (1)."""
    rules, words = dw.Rules.named(game).with_letters(dw.Rules(length)), dw.bundled_words(length)
    if game == "mastermind":
        rules, words = MASTERMIND, all_codes(MASTERMIND)
    known = round(START_WORDS * (len(words) / START_WORDS) ** min(grown, 1))
    return dw.make_toolbox(words, seed=SEED, preset="attention", rules=rules, start_words=known)


def make_general(marking: str, generations: int = GENERATIONS) -> dw.Model:
    """The centroid, with the bundled five-letter words."""
    games, rng = GAMES[marking], np.random.default_rng(SEED)
    toolbox = toolbox_for(*games[0], 0)
    strategy = dw.make_search("es", toolbox, POPULATION, generations)
    population = toolbox.population(n=POPULATION)
    for generation in trange(generations + 1):
        if generation:
            grown = generation / (GROWING * generations)
            toolbox = toolbox_for(*games[generation % len(games)], grown)
            with seeded(SEED, generation):
                population = strategy.generate(toolbox.from_genes)
        words = population[0].vocabulary
        outcomes = dw.play_population(
            population, draw_games(toolbox.games, words, words.answers, rng)
        )
        for player, outcome in zip(population, outcomes, strict=True):
            player.fitness.values = (outcome.classic_score,)
        (strategy.update if generation else strategy.start)(population)
    centre = toolbox.from_genes(strategy.centroid)
    return dw.adapt(centre, dw.bundled_words(), rules=dw.Rules.named(marking))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the model file to write")
    parser.add_argument("--marking", choices=GAMES, default="wordle")
    parser.add_argument("--generations", type=int, default=GENERATIONS)
    args = parser.parse_args()
    dw.save_model(make_general(args.marking, args.generations), args.out)
