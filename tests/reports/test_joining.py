from dataclasses import replace

import pytest

import deap_wordle as dw
from tests.reports.pedigrees import KNOWN, KNOWN_WORDS, write_run


def labels(runs):
    return dw.join_runs(runs)[["run", "group", "seed"]].drop_duplicates().to_numpy().tolist()


def test_runs_that_differ_only_in_seed_share_a_group(tmp_path):
    runs = [
        write_run(tmp_path / name, KNOWN, seed=seed, injection=injection)
        for name, seed, injection in [("a", 1, "raw"), ("=1+1", 1, "median"), ("c", 2, "raw")]
    ]
    assert labels([*runs, runs[0].path]) == [
        ["a", "injection=raw", 1],
        ["c", "injection=raw", 2],
        ["=1+1", "=1+1", 1],
    ]


def test_groups_follow_labels_but_never_join_other_settings(tmp_path):
    def run(name, label, **settings):
        return replace(write_run(tmp_path / name, KNOWN, **settings), label=label, design=None)

    runs = [run("a", "mine", seed=1), run("b", "yours", seed=1), run("c", "mine", seed=2)]
    assert [row[:2] for row in labels(runs)] == [["a", "mine"], ["c", "mine"], ["b", "yours"]]
    runs = [run("d", "x", games=8), run("e", "x", games=9), run("mine", None), *runs]
    groups = ["x", "x (e)", "mine", "mine (a)", "mine (a)", "yours"]
    assert [group for _, group, _ in labels(runs)] == groups


def test_scripts_are_pooled_by_seed_and_parted_by_a_lambda(tmp_path):
    def script(name, seed, mutate):
        toolbox = dw.make_toolbox(dw.bundled_words()[:9], seed=seed, games=2)
        toolbox.register("mutate", mutate)
        recorder = dw.Recorder(tmp_path / name)
        dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, verbose=False, recorder=recorder)
        return tmp_path / name

    runs = [script(f"a{seed}", seed, lambda one: (one,)) for seed in (1, 2)]
    runs.append(script("b", 3, lambda one: dw.mutate_genes(one)))
    assert [group for _, group, _ in labels(runs)] == ["a1 and 1 more", "a1 and 1 more", "b"]
    unknown = [replace(dw.load_run(run), design=None) for run in runs[:2]]
    assert [group for _, group, _ in labels(unknown)] == ["a1", "a2"]


def test_runs_of_one_name_are_told_apart(tmp_path):
    runs = [write_run(tmp_path / parent / "run", KNOWN) for parent in "ab"]
    assert [name for name, _, _ in labels(runs)] == ["a/run", "b/run"]


def test_any_table_or_statistic_joins(known, tmp_path):
    runs = [known, write_run(tmp_path / "short", KNOWN[:4], KNOWN_WORDS)]
    assert dw.join_runs(runs, "individuals").groupby("run").size().tolist() == [17, 13]
    shards = dw.join_runs(runs, dw.reports.shard_effects)
    assert shards[["run", "words_added"]].to_numpy().tolist() == [["known", 30], ["short", 30]]
    with pytest.raises(dw.InputError, match="table must be one of"):
        dw.join_runs(runs, "settings")
    with pytest.raises(dw.InputError, match="at least one run"):
        dw.join_runs([])
