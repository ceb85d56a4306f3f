"""Make the bundled model `general` again: evolve one attention network on several bundled lists.

Each generation plays one list, in turn, and the result is the strategy's last centroid. No other
list has a part in it, and there are no gradients.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

import deap_wordle as dw
from deap_wordle.operators.context import loop_step
from deap_wordle.operators.score import sample_games
from deap_wordle.policy.play import play_population

SEED = 1
POPULATION, GAMES, GENERATIONS = 64, 128, 600


def make_general(generations: int = GENERATIONS) -> dw.Model:
    """The centroid, with the bundled five-letter words."""
    lists = [dw.bundled_words(4), list(dw.word_commonness()), dw.bundled_words(6)]
    toolboxes = [dw.make_toolbox(words, preset="attention", start_words="all") for words in lists]
    players = [toolbox.population(n=POPULATION) for toolbox in toolboxes]
    strategy = dw.make_search("es", toolboxes[0], POPULATION, generations)
    rng = np.random.default_rng(SEED)
    for generation in trange(generations):
        population = players[generation % len(lists)]
        with loop_step(rng):
            for player, genes in zip(population, strategy.generate(np.asarray), strict=True):
                player.genes = genes
        games = sample_games(len(population[0].words), rng, count=GAMES)
        for player, outcome in zip(population, play_population(population, games), strict=True):
            player.fitness.values = (outcome.classic_score,)
        strategy.update(population)
    centre = players[0][0]
    centre.genes = strategy.centroid
    return dw.adapt(centre, dw.bundled_words())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the model file to write")
    parser.add_argument("--generations", type=int, default=GENERATIONS)
    args = parser.parse_args()
    dw.save_model(make_general(args.generations), args.out)
