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


def test_the_words_part_groups_but_their_order_does_not(tmp_path):
    runs = []
    for seed, words in enumerate(["crane slate", "slate crane", "crane pious"]):
        runs.append(write_run(tmp_path / f"r{seed}", KNOWN, seed=seed, word_list_sha256=words))
        (runs[-1].path / "vocabulary.txt").write_text(words)
    assert [group for _, group, _ in labels(runs)] == ["r0 and 1 more", "r0 and 1 more", "r2"]


def test_runs_of_one_name_are_told_apart(tmp_path):
    runs = [write_run(tmp_path / parent / "run", KNOWN) for parent in "ab"]
    assert [name for name, _, _ in labels(runs)] == ["a/run", "b/run"]


def test_any_table_or_statistic_joins(known, tmp_path):
    runs = [known, write_run(tmp_path / "short", KNOWN[:4], KNOWN_WORDS)]
    assert dw.join_runs(runs, "individuals").groupby("run").size().tolist() == [17, 13]
    shards = dw.join_runs(runs, dw.reports.shard_effects)
    assert shards["generations_to_recover"].fillna(-1).tolist() == [1, -1]
    with pytest.raises(dw.InputError, match="table must be one of"):
        dw.join_runs(runs, "settings")
    with pytest.raises(dw.InputError, match="at least one run"):
        dw.join_runs([])
