"""Make the bundled champion again: breed a player of the wide list, and polish it."""

import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

import deap_wordle as dw

SEED = 1
STEPS = 4000


def make_champion() -> dw.Model:
    """Common words join the curriculum first, and weigh more in polish."""
    commonness = dw.word_commonness()
    shuffled = np.random.default_rng(SEED).permutation(list(commonness)).tolist()
    words = sorted(shuffled, key=commonness.__getitem__, reverse=True)
    toolbox = dw.make_toolbox(words, seed=SEED, order="file")
    population, _ = dw.ea_curriculum(toolbox.population(n=32), toolbox, ngen=60)
    champion = dw.choose_champion(population).copy()
    with tqdm(total=STEPS) as bar:
        dw.polish(champion, steps=STEPS, seed=SEED, commonness=commonness, progress=bar.update)
    return champion


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the model file to write")
    out = parser.parse_args().out
    dw.save_model(make_champion(), out)
