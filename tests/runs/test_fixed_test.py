import pickle
from contextlib import nullcontext, suppress
from unittest import mock

import pytest

import deap_wordle as dw
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.runs.fixed_test import FixedTest
from deap_wordle.runs.folder import RunFolder
from tests.runs.ways import WORDS, at_generation, checkpoints_every, interrupted_at, outcome


def evolve(folder, generations, toolbox=None, **options):
    toolbox = toolbox or dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
    options |= {"verbose": False, "schedule": {}, "recorder": folder and dw.Recorder(folder)}
    return dw.ea_curriculum(toolbox.population(n=4), toolbox, generations, **options)[0]


@pytest.mark.parametrize("preset", ["tuned", "classic", "symmetric"])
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
    test = FixedTest(dw.make_toolbox(), None, every)
    state = mock.Mock(logbook=[{"games": 64 * 128}], round_length=round_length)
    due = [g for g in range(81) if state.configure_mock(generation=g) or test.is_due(state)]
    assert due == expected


class LateMap:
    """Like SCOOP's, it takes its tasks at once and gives their results when they are asked for."""

    def __init__(self):
        self.waiting = self.most_waiting = 0

    def __call__(self, function, tasks):
        sent = pickle.dumps((function, list(tasks)))
        self.waiting += 1
        self.most_waiting = max(self.most_waiting, self.waiting)
        return self._results(*pickle.loads(sent))

    def _results(self, function, tasks):
        self.waiting -= 1
        yield from map(function, tasks)


@pytest.mark.parametrize(
    ("stop", "saved"), [(None, 8), ("signal", 5), ("error", 5), ("error in the tables", 0)]
)
def test_tests_that_workers_finish_later_give_the_same_run(tmp_path, monkeypatch, stop, saved):
    def with_workers(callback=None):
        toolbox = dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
        toolbox.register("map", engine)
        with checkpoints_every(10**6):
            evolve(tmp_path / "late", 8, toolbox, callback=callback)

    engine = LateMap()
    monkeypatch.setattr("deap_wordle.runs.recorder._SHORT_ROUND", 10**6)
    evolve(tmp_path / "alone", 8)
    faults = {"signal": interrupted_at(5), "error in the tables": at_generation(5, lambda: 1 / 0)}
    with faults.get(stop, nullcontext()), suppress(SystemExit, ZeroDivisionError):
        with_workers(lambda now: stop == "error" and now.number == 5 and 1 / 0)
    assert RunFolder(tmp_path / "late").read_progress().generation == saved
    with_workers()
    assert engine.most_waiting > 1
    assert outcome(tmp_path / "late") == outcome(tmp_path / "alone")


def test_a_failed_test_costs_neither_the_save_nor_the_first_error(tmp_path, monkeypatch):
    def fail_at_five(now):
        if now.number == 5:
            monkeypatch.setattr(
                "deap_wordle.runs.fixed_test.play", mock.Mock(side_effect=MemoryError)
            )
            raise ZeroDivisionError

    toolbox = dw.make_toolbox(WORDS[:12], seed=1, start_words=6, games=32)
    toolbox.register("map", LateMap())
    monkeypatch.setattr("deap_wordle.runs.recorder._SHORT_ROUND", 10**6)
    monkeypatch.setattr(FixedTest, "is_due", lambda self, state: state.generation in (0, 4))
    with checkpoints_every(10**6), pytest.raises(ZeroDivisionError):
        evolve(tmp_path, 8, toolbox, callback=fail_at_five)
    assert RunFolder(tmp_path).read_progress().generation == 3
