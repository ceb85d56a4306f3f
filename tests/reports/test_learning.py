from dataclasses import replace
from math import nan

import pandas as pd
import pytest

import deap_wordle as dw
from deap_wordle.reports import habit_onsets, shard_effects
from tests.reports.pedigrees import FOUNDER, SURVIVES, write_run


def test_known_shard(known):
    known.generations["childless_share"] = [nan, 0, 0, 0.5, 0.25]  # the shard's are seen one later
    known.generations.loc[3, ["old_tail_length", "new_tail_length"]] = 2.0, 5.0
    assert shard_effects(known)["tail_ratio"].tolist() == [2.5]
    assert shard_effects(known).iloc[:, :7].to_dict("records") == [
        {
            "generation": 3,
            "vocabulary": 80,
            "words_added": 30,
            "fitness_before": 7.5,
            "fitness_after": 2.5,
            "generations_to_recover": 0,
            "childless_share": 0.25,
        }
    ]


@pytest.mark.parametrize(
    ("kept", "old_words", "all_words", "wait"),
    [
        (0.99, [0.5, 0.5, 0.5], 0.1, 0),  # the same games outweigh a sample of others
        (0.5, [0.8, 0.7, 0.77], 0.1, 2),
        (0.5, [0.4, 0.7, 0.75], 0.9, -1),
        (nan, [0.8, 0.1, 0.1], 0.1, 0),
        (0.5, [nan, nan, nan], 0.8, 1),  # as in an older run
    ],
)
def test_a_shard_has_recovered_when_its_old_words_are_won_as_before(
    tmp_path, kept, old_words, all_words, wait
):
    cells = [[(SURVIVES if at else FOUNDER, 5 - at)] for at in range(5)]
    run = write_run(tmp_path, cells, [5, 9, 9, 9, 12])
    run.generations["wins_kept"] = [nan, kept, nan, nan, 1]
    run.generations["old_win_rate"] = [nan, *old_words, 1]
    run.generations["win_rate_mean"] = [0.8, *[all_words] * 4]
    assert shard_effects(run)["generations_to_recover"].fillna(-1).tolist() == [wait, 0]


def test_raw_injection_needs_time_to_recover_and_calibrated_does_not(tmp_path):
    waits = {}
    for injection in "raw", "calibrated":
        toolbox = dw.make_toolbox(
            dw.bundled_words()[::10], seed=1, start_words=20, games=32, injection=injection
        )
        options = {"schedule": {8: 120}, "recorder": dw.Recorder(tmp_path / injection)}
        dw.ea_curriculum(toolbox.population(n=8), toolbox, 8, verbose=False, **options)
        effects = shard_effects(dw.load_run(tmp_path / injection))
        waits[injection] = effects["generations_to_recover"].fillna(-1).item()
        assert effects["fitness_after"].item() < effects["fitness_before"].item()
    assert waits == {"raw": -1, "calibrated": 0}


def test_a_habit_begins_once_it_holds_for_good(known):
    tests = {
        "generation": [0, 1, 3, 4],
        "keeps_greens": [0.95, 0.5, 0.9, 1.0],
        "avoids_greys": [0.1, 0.95, 0.95, 0.8],
        "reuses_yellows": [nan, 0.9, nan, 0.92],
        "moves_yellows": [nan] * 4,
    }
    onsets = habit_onsets(replace(known, tests=pd.DataFrame(tests))).set_index("habit")
    assert onsets["generation"].fillna(-1).to_dict() == {
        "keeps_greens": 3,
        "avoids_greys": -1,
        "reuses_yellows": 1,
    }
