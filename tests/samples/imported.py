"""The script of a sample study whose arm reaches our functions by name, and a model."""

from pathlib import Path

from deap_wordle import ea_curriculum, load_model, make_toolbox, mutate_tied, run_study

START = load_model(Path(__file__).parent / "format-1" / "model.npz")
STEPS = (1.0, 2.0)


def further(seed, recorder):
    toolbox = make_toolbox(START.words, seed=seed, games=8, start_words="all")
    toolbox.register("mutate", mutate_tied, sigma=STEPS)
    founders = [toolbox.from_model(START) for _ in range(2)]
    ea_curriculum(founders, toolbox, 1, verbose=False, recorder=recorder)


def study(folder, seeds):
    return run_study({"further": further}, folder, seeds=seeds, verbose=False)
