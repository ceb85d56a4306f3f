"""MAP-Elites from pyribs as a strategy: keep the best player for each way of playing.

python map_elites.py [WORDS [SEED]]
"""

import sys

import matplotlib.pyplot as plt
from ribs.archives import GridArchive
from ribs.emitters import IsoLineEmitter
from ribs.visualize import grid_archive_heatmap

import deap_wordle as dw

BEHAVIOURS = "probes", "keeps_greens"
SHARD_EVERY, GENERATIONS = 10, 100


def evaluate(individual):
    outcome = dw.play_generation(individual)
    shown = dw.behaviour(outcome)  # NaN where no guess could show it
    individual.measures = [max(0.0, shown[name]) for name in BEHAVIOURS]
    return (outcome.classic_score,)


class MapElites:
    def __init__(self, size, seed):
        self.archive = GridArchive(solution_dim=size, dims=(6, 6), ranges=[(0, 1)] * 2, seed=seed)
        self.emitter = IsoLineEmitter(
            self.archive, x0=[0] * size, iso_sigma=0.3, line_sigma=0.3, batch_size=32, seed=seed
        )
        self.generation = 0

    def generate(self, ind_init):
        self.generation += 1
        if self.generation % SHARD_EVERY:
            return [ind_init(genes) for genes in self.emitter.ask()]
        elites = self.archive.data("solution")  # a shard outdates their scores, so they play again
        self.archive.clear()
        return [ind_init(genes) for genes in elites]

    def update(self, population):
        rows = [(one.genes, one.fitness.values[0], one.measures) for one in population]
        self.archive.add(*zip(*rows, strict=True))

    start = update


words = dw.read_words(sys.argv[1], rules=dw.Rules(4)) if sys.argv[1:] else dw.bundled_words(4)
seed = int(sys.argv[2]) if sys.argv[2:] else 1
toolbox = dw.make_toolbox(words, preset="attention", seed=seed, games=64)
toolbox.register("evaluate", evaluate)
strategy, folder = MapElites(toolbox.encoding.size, seed), f"runs/map-elites-{seed}"
options = {"curriculum": dw.Schedule(every=SHARD_EVERY), "recorder": dw.Recorder(folder)}
dw.ea_curriculum(toolbox.population(n=32), toolbox, GENERATIONS, strategy=strategy, **options)

card = dw.evaluate_model(dw.load_model(f"{folder}/champion.npz"))
print(f"wins: {card.own_opener.win_rate:.1%}, random opener {card.random_opener.win_rate:.1%}")
grid_archive_heatmap(strategy.archive)
plt.gca().set(xlabel=BEHAVIOURS[0], ylabel=BEHAVIOURS[1], title="Each cell's best score")
plt.savefig(f"{folder}/archive.png")
