import pickle
from contextlib import nullcontext, suppress
from unittest import mock

import pytest

import deap_wordle as dw
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.game.rules import MASTERMIND, all_codes
from deap_wordle.runs.fixed_test import next_test
from deap_wordle.runs.folder import read_progress
from tests.runs.ways import WORDS, checkpoints_every, interrupted_at, outcome, table


def evolve(folder, generations, toolbox=None, **options):
    toolbox = toolbox or dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
    options |= {"verbose": False, "schedule": {}, "recorder": folder and dw.Recorder(folder)}
    return dw.ea_curriculum(toolbox.population(n=4), toolbox, generations, **options)[0]


@pytest.mark.parametrize("preset", ["classic", "attention"])
def test_the_fittest_is_tested_on_the_whole_list(tmp_path, preset):
    toolbox = dw.make_toolbox(WORDS[:30], seed=1, preset=preset, start_words=10, games=16)
    fittest = max(evolve(tmp_path, 2, toolbox), key=lambda one: one.fitness.wvalues)
    run, expected = dw.load_run(tmp_path), dw.evaluate_model(dw.teach(fittest, toolbox.words))
    last = run.tests.iloc[-1]
    assert (len(fittest.words), expected.words) == (10, 30)
    assert last[["generation", "evaluations", "games"]].tolist() == [2, 12, 192]
    assert last["win_rate"] == expected.own_opener.win_rate
    assert last["mean_guesses"] == expected.own_opener.mean_guesses
    assert (run.preset, run.prior, run.search) == (preset, PRESETS[preset].prior, "grid")

    assert run.genes["generation"].tolist() == run.tests["generation"].tolist() == [0, 2]
    genes = run.genes.iloc[-1].drop("generation")
    assert len(genes) == (64 if preset == "classic" else toolbox.encoding.size)
    by_name = dict(zip(toolbox.encoding.names, fittest.genes, strict=True))
    assert genes.tolist() == pytest.approx([by_name[name] for name in genes.index], rel=1e-5)


def test_testing_changes_nothing_and_calls_no_operator(tmp_path):
    toolbox = dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
    toolbox.register("inject", pytest.fail)
    assert evolve(tmp_path, 4, toolbox) == evolve(None, 4)
    assert dw.load_run(tmp_path).tests["generation"].tolist() == [0, 1, 2, 3, 4]


def test_the_generations_tested_do_not_depend_on_stops(tmp_path):
    islands = {"islands": 2, "migration_interval": 3}
    evolve(tmp_path / "unbroken", 10, **islands)
    evolve(tmp_path / "broken", 4, **islands)
    with checkpoints_every(0), interrupted_at(5), pytest.raises(SystemExit):
        evolve(tmp_path / "broken", 10, **islands)
    evolve(tmp_path / "broken", 10, **islands)
    unbroken, broken = (dw.load_run(tmp_path / name) for name in ("unbroken", "broken"))
    assert unbroken.tests["generation"].tolist() == [0, 3, 6, 9, 10]
    assert broken.tests.equals(unbroken.tests) and broken.genes.equals(unbroken.genes)


@pytest.mark.parametrize(
    ("every", "round_length", "expected"),
    [
        (None, 5, [0, 5, 10, 15, 20, 25, 35, 45, 60, 75]),  # few, in a default run
        (33, 1, [0, 33, 66]),
        (33, 5, [0, 35, 70]),
    ],
)
def test_the_generations_tested(every, round_length, expected):
    toolbox, due = dw.make_toolbox(), [0]
    state = mock.Mock(logbook=[{"games": 64 * 128}], round_length=round_length)
    while due[-1] <= 80:
        due.append(next_test(due[-1], state, toolbox, every))
    assert due[:-1] == expected


@pytest.mark.parametrize(
    ("game", "measured"),
    [("quordle", []), ("fibble", []), ("counts", ["probes"]), ("mastermind", ["probes"])],
)
def test_the_test_plays_the_runs_game_and_leaves_out_what_means_nothing(tmp_path, game, measured):
    words = all_codes(MASTERMIND)[::40] if game == "mastermind" else WORDS[:30]
    toolbox = dw.make_toolbox(words, game=game, preset="attention", start_words=10, games=8)
    fittest = max(evolve(tmp_path, 1, toolbox), key=lambda one: one.fitness.wvalues)
    run = dw.load_run(tmp_path)
    assert run.rules.game == run.champion.rules.game == game
    last = run.tests.iloc[-1].dropna()
    assert list(last.index[last.index.get_loc("mean_guesses") + 1 :]) == measured
    assert last["mean_guesses"] >= toolbox.rules.boards
    if measured:  # nothing is drawn in these games, so any scorecard of the list agrees
        card = dw.evaluate_model(dw.teach(fittest, toolbox.words)).own_opener
        assert last[["win_rate", "mean_guesses"]].tolist() == [card.win_rate, card.mean_guesses]


def as_on_workers(function, tasks):
    return list(map(*pickle.loads(pickle.dumps((function, list(tasks))))))


@pytest.mark.parametrize("stop", ["signal", "error"])
def test_tests_that_wait_for_workers_give_the_same_run(tmp_path, stop):
    def with_workers(callback=None):
        toolbox = dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
        toolbox.register("map", as_on_workers)
        evolve(tmp_path / "late", 8, toolbox, callback=callback)

    def look(now):
        waited.append(not (tmp_path / "late" / "fittest.tests.csv").exists())
        return stop == "error" and now.number == 5 and 1 / 0

    waited = []
    evolve(tmp_path / "alone", 8)
    stopping = interrupted_at(5) if stop == "signal" else nullcontext()
    with mock.patch("deap_wordle.runs.recorder._TESTS_WAIT", 10**6):
        with stopping, suppress(SystemExit, ZeroDivisionError):
            with_workers(look)
        assert all(waited) and read_progress(tmp_path / "late").generation == 5
        with_workers()
    assert len(table(tmp_path / "late", "fittest.tests")) == 9
    assert outcome(tmp_path / "late") == outcome(tmp_path / "alone")


def test_a_failed_test_costs_no_generation(tmp_path):
    with (
        mock.patch("deap_wordle.runs.fixed_test.play", side_effect=MemoryError),
        pytest.raises(MemoryError),
    ):
        evolve(tmp_path, 1)
    assert read_progress(tmp_path).generation == 0
    evolve(tmp_path, 1)
    assert dw.load_run(tmp_path).tests["generation"].tolist() == [0, 1]
