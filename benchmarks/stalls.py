"""What stalls a search of the symmetric genes or, with --sizes, the best size of the fine ones."""

import numpy as np
import pandas as pd
from common import make_parser, over_seeds, scores, word_list

import deap_wordle as dw
from deap_wordle.networks.published.layers import Sparse
from deap_wordle.networks.published.symmetric import Symmetric
from deap_wordle.typing import Doubles

COLOURS = ("green", "yellow", "grey")
BY_COLOUR = np.array([np.flatnonzero([c in name for name in Symmetric.names]) for c in COLOURS])
PRECEDENCE, WORTHS = BY_COLOUR[:, 0], BY_COLOUR[:, 1:]


class ByLevel(Symmetric):
    """Worths belong to levels, as in a plain network, so colours that swap levels swap worths."""

    def decode(self, genes: Doubles) -> Sparse:
        moved = genes.copy()
        moved[WORTHS[genes[PRECEDENCE].argsort()]] = genes[WORTHS]
        return super().decode(moved)


#: Each arm's encoding, the size of its fine genes, and the sigma of its evolution strategy.
STALLS = {
    "by colour, sigma 1": (Symmetric, 1.0, 1.0),
    "by level, sigma 1": (ByLevel, 1.0, 1.0),
    "by colour, sigma 0.1": (Symmetric, 1.0, 0.1),
    "by level, sigma 0.1": (ByLevel, 1.0, 0.1),
}
SIZES = {f"size {fine}": (Symmetric, fine, 1.0) for fine in (0, 0.1, 0.3, 1)}


def run_arm(arm: str, words: list[str], seed: int, size: int, ngen: int) -> dict[str, object]:
    kind, fine, sigma = (STALLS | SIZES)[arm]
    tiles = dw.make_toolbox(words, preset="symmetric").encoding.arguments["tiles"]
    toolbox = dw.make_toolbox(words, seed=seed, preset="symmetric", encoding=kind(tiles, fine))
    strategy = dw.EvolutionStrategy(toolbox.encoding.size, size, ngen, sigma=sigma)
    population = toolbox.population(n=size)
    dw.ea_curriculum(population, toolbox, ngen, verbose=False, strategy=strategy)
    if arm in SIZES:
        champion = dw.choose_champion(population)
    else:
        champion = population[0]
        champion.genes = strategy.centroid
    order = [COLOURS[colour] for colour in np.argsort(-champion.genes[PRECEDENCE])]
    row = scores(champion)
    print(f"{arm}, seed {seed}: {row['own opener']:.1f}% with {' > '.join(order)}", flush=True)
    return {"arm": arm, **row}


def main() -> None:
    parser = make_parser(__doc__, seeds=5)
    parser.add_argument("--sizes", action="store_true", help="whole default runs at each size")
    args = parser.parse_args()
    arms, ngen = (SIZES, 200) if args.sizes else (STALLS, 100)
    words, (size, ngen) = word_list(args), (4, 2) if args.quick else (32, ngen)
    seeds = range(1, args.seeds + 1)
    runs = [run_arm(arm, words, seed, size, ngen) for arm in arms for seed in seeds]
    print(f"\n{over_seeds(pd.DataFrame(runs), 'arm')}")


if __name__ == "__main__":
    main()
