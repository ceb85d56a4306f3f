"""What makes a search of the symmetric genes stall, and what makes them hard for random search."""

import numpy as np
import pandas as pd
from common import make_parser, over_seeds, scores, word_list

import deap_wordle as dw
from deap_wordle.networks.published.layers import Sparse
from deap_wordle.networks.published.symmetric import Symmetric
from deap_wordle.operators.encoding import Genes

COLOURS = ("green", "yellow", "grey")
BY_COLOUR = np.array([np.flatnonzero([c in name for name in Symmetric.names]) for c in COLOURS])
PRECEDENCE, WORTHS = BY_COLOUR[:, 0], BY_COLOUR[:, 1:]
OWN = [name.startswith(("letter_", "position_", "spelling_")) for name in Symmetric.names]


class ByLevel(Symmetric):
    """Worths belong to levels, as in a plain network, so colours that swap levels swap worths."""

    def decode(self, genes: Genes) -> Sparse:
        moved = genes.copy()
        moved[WORTHS[genes[PRECEDENCE].argsort()]] = genes[WORTHS]
        return super().decode(moved)


class Shared(Symmetric):
    """Only the genes that all letters or positions share."""

    def decode(self, genes: Genes) -> Sparse:
        return super().decode(np.where(OWN, 0, genes))


#: Each arm's encoding, and the sigma of its evolution strategy; None is random search.
ARMS = {
    "by colour, sigma 1": (Symmetric, 1.0),
    "by level, sigma 1": (ByLevel, 1.0),
    "by colour, sigma 0.1": (Symmetric, 0.1),
    "by level, sigma 0.1": (ByLevel, 0.1),
    "random search": (Symmetric, None),
    "random search, shared genes only": (Shared, None),
}


def run_arm(arm: str, words: list[str], seed: int, size: int, ngen: int) -> dict[str, object]:
    kind, sigma = ARMS[arm]
    tiles = dw.make_toolbox(words, preset="symmetric").encoding.arguments["tiles"]
    toolbox = dw.make_toolbox(words, seed=seed, preset="symmetric", encoding=kind(tiles))
    if sigma is None:
        strategy = dw.make_search("random", toolbox, size, ngen)
    else:
        strategy = dw.EvolutionStrategy(toolbox.encoding.size, size, ngen, sigma=sigma)
    population = toolbox.population(n=size)
    dw.ea_curriculum(population, toolbox, ngen, verbose=False, strategy=strategy)
    if sigma is None:
        champion = dw.choose_champion(population, finalists=4)
    else:
        champion = population[0]
        champion.genes = strategy.centroid
    order = [COLOURS[colour] for colour in np.argsort(-champion.genes[PRECEDENCE])]
    row = scores(champion)
    print(f"{arm}, seed {seed}: {row['own opener']:.1f}% with {' > '.join(order)}", flush=True)
    return {"arm": arm, **row}


def main() -> None:
    args = make_parser(__doc__, seeds=5).parse_args()
    words, (size, ngen) = word_list(args), (4, 2) if args.quick else (32, 100)
    seeds = range(1, args.seeds + 1)
    runs = [run_arm(arm, words, seed, size, ngen) for arm in ARMS for seed in seeds]
    print(f"\n{over_seeds(pd.DataFrame(runs), 'arm')}")


if __name__ == "__main__":
    main()
