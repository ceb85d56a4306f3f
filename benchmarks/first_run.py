"""The README's picture, from the folder of its first run."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt

import deap_wordle as dw

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("out", type=Path, help="the image to write")
    args = parser.parse_args()
    run = dw.load_run(args.folder)
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.2), layout="constrained")
    dw.reports.plot_learning(run, ax=left)
    dw.reports.plot_lineages(run, every=25, ax=right)
    figure.savefig(args.out, dpi=90)
