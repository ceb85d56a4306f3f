"""Tiny arms, and studies with results of our choosing."""

import shutil

import pandas as pd

import deap_wordle as dw
from deap_wordle.runs.digests import package_digest
from deap_wordle.studies.folder import Manifest, Result

WORDS, OTHER = dw.bundled_words()[::70], dw.bundled_words()[3::90]
TINY = {"words": WORDS, "generations": 2, "population": 4, "games": 8, "start_words": 20}
TINY |= {"injection": "median"}  # the quickest


def evolve(seed, recorder, *, words=WORDS, sigma=0.3, callback=None):
    toolbox = dw.make_toolbox(words, seed=seed, games=8, start_words=20, injection="median")
    toolbox.register("mutate", lambda one: dw.mutate_tied(one, sigma=(sigma, sigma)))
    population = toolbox.population(n=4)
    dw.ea_curriculum(population, toolbox, 2, verbose=False, recorder=recorder, callback=callback)


ARMS = {"settings": TINY, "function": lambda seed, recorder: evolve(seed, recorder)}


def assert_same(study, other):
    for table in "results", "curves":
        untimed = (
            getattr(one, table).filter(regex="^(?!path|.*seconds)") for one in (study, other)
        )
        pd.testing.assert_frame_equal(*untimed, check_exact=True)
    for key, run in study.runs.items():
        pd.testing.assert_frame_equal(run.scores, other.runs[key].scores, check_exact=True)


def noting(done):
    """A `map` that lists the arms and seeds that it is given."""

    def map_(function, tasks):
        done.extend((task.run.arm, task.run.seed) for task in tasks)
        return map(function, tasks)

    return map_


def prose(study):
    return " ".join(str(study).split())


def write_study(path, win_rates, run, **changes):
    """A study whose runs are copies of `run`, with these win rates by arm; None is not done yet."""
    seeds = range(1, max(map(len, win_rates.values())) + 1)
    names = {arm: f"arm-{number}" for number, arm in enumerate(win_rates)}
    manifest = Manifest(list(names), list(seeds), ["win_rate"], folders=names)
    for one in manifest.runs(path):
        rate = win_rates[one.arm][one.seed - 1]
        if rate is not None:
            shutil.copytree(run.path, one.folder, ignore=shutil.ignore_patterns("check*"))
            values = {"win_rate": rate, "random_opener_win_rate": rate / 2, "mean_guesses": 4.0}
            values |= {"words": 60, "known_words": 60, "gradients": False}
            values |= changes.get(one.arm, {})
            tested_on = {"win_rate": "sixty"}
            one.write_result(Result(one.identity(), package_digest(), values, tested_on))
    path.mkdir(exist_ok=True)
    manifest.write(path)
    study = dw.load_study(path)
    for (_, seed), copy in study.runs.items():
        copy.settings["seed"] = seed
    return study
