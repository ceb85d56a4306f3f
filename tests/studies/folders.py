"""Study folders with results of our choosing."""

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
                about = slot.run.read_about()
                slot.run.write_about(**about | {"run": about["run"] | {"seed": seed}})
                result = Result(
                    rate, rate / 2, 0.0, 4.0, 60, False, None, len(run.generations) - 1, ""
                )
                slot.write_result(replace(result, **changes.get(arm, {})))
    path.mkdir(exist_ok=True)
    folder.write_manifest(manifest)
    return load_study(path)
