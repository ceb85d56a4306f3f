import pytest

from deap_wordle.reports import shard_effects
from tests.reports.pedigrees import FOUNDER, KNOWN, SURVIVES, write_run


def test_known_shard(known):
    assert shard_effects(known).iloc[:, :7].to_dict("records") == [
        {
            "generation": 3,
            "vocabulary": 80,
            "words_added": 30,
            "fitness_before": 7.5,
            "fitness_after": 2.5,
            "generations_to_recover": 1,
            "childless_share": 0.25,
        }
    ]


@pytest.mark.parametrize(
    ("fitness", "weight", "exposure", "wait"),
    [
        ([5, 5, 1, 1], 1, [9, 9, 9], 0),
        ([5, 1, 4, 5], 1, [9, 9, 9], 2),
        ([5, 1, 4, 4], 1, [9, 9, 9], -1),
        ([5, 9, 4, 9], -1, [9, 9, 9], 1),
        ([5, 6, 4, 6], 1, [5, 9, 9], 2),  # the good score at first was on the old words
    ],
)
def test_recovery(tmp_path, fitness, weight, exposure, wait):
    cells = [[(SURVIVES if at else FOUNDER, value)] for at, value in enumerate(fitness)]
    exposures = [[words] for words in (5, *exposure)]
    run = write_run(tmp_path, cells, [5, 9, 9, 9], exposures=exposures, weights=[weight])
    assert shard_effects(run)["generations_to_recover"].fillna(-1).tolist() == [wait]


def test_the_childless_are_those_first_scored_with_the_shard(tmp_path):
    run = write_run(tmp_path, [*KNOWN[:2], [((4, None, "a"), 1)] * 4], [50, 80, 80])
    assert shard_effects(run)["childless_share"].tolist() == [0.75]


def test_tail_ratio_is_new_over_old(known):
    known.generations.loc[3, ["old_tail_length", "new_tail_length"]] = 2.0, 5.0
    assert shard_effects(known)["tail_ratio"].tolist() == [2.5]
