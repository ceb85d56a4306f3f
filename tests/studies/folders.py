"""Studies with results of our choosing."""

import shutil
from dataclasses import replace

from deap_wordle import load_study
from deap_wordle.studies.folder import Manifest, Result, StudyFolder


def write_study(path, win_rates, run, **changes):
    """A study whose runs are copies of `run`, with these win rates by arm; None is not done yet."""
    folder, seeds = StudyFolder(path), range(1, max(map(len, win_rates.values())) + 1)
    names = {arm: f"arm-{number}" for number, arm in enumerate(win_rates)}
    manifest = Manifest(list(names), list(seeds), ["win_rate"], names, {arm: {} for arm in names})
    for arm, rates in win_rates.items():
        for seed, rate in enumerate(rates, 1):
            if rate is not None:
                slot = folder.slot(manifest, arm, seed)
                shutil.copytree(run.path, slot.run.path, ignore=shutil.ignore_patterns("check*"))
                result = Result(
                    win_rate=rate,
                    random_opener_win_rate=rate / 2,
                    two_random_win_rate=0.0,
                    mean_guesses=4.0,
                    words=60,
                    known_words=60,
                    answers="sixty",
                    gradients=False,
                    random_legal_win_rate=None,
                    generation=len(run.generations) - 1,
                    code="",
                    owner=slot.owner(),
                )
                slot.write_result(replace(result, **changes.get(arm, {})))
    path.mkdir(exist_ok=True)
    folder.write_manifest(manifest)
    study = load_study(path)
    runs = {
        (arm, seed): replace(run, settings=run.settings | {"seed": seed})
        for (arm, seed), run in study.runs.items()
    }
    return replace(study, runs=runs)
