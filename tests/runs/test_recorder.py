import signal
from array import array
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.runs import folder as files
from deap_wordle.runs import recorder
from tests.runs.own_operators import evolve, jiggle, make_toolbox
from tests.runs.ways import WAYS, at_generation, contents, interrupted_at, outcome, table

SCRIPT = WAYS["script"]


def test_a_resumed_script_gets_the_whole_logbook_and_hall_of_fame(tmp_path):
    population, logbook, best = evolve(tmp_path / "unbroken")
    with interrupted_at(4), pytest.raises(SystemExit):
        evolve(tmp_path / "run")
    for _ in "resumed", "already finished":
        again, its_logbook, its_best = evolve(tmp_path / "run")
        assert again == population and list(its_best) == list(best)
        assert [one.fitness for one in again] == [one.fitness for one in population]
        np.testing.assert_equal(list(its_logbook), list(logbook))


@pytest.mark.parametrize("limit", [10, 10**7])
def test_a_finished_run_keeps_only_a_small_spare(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(recorder, "_LARGEST_SPARE", limit)
    evolve(tmp_path, 1, population=2)
    assert (tmp_path / files.SPARE_CHECKPOINT).exists() == (limit > 10)


def test_a_checkpoint_exists_before_anyone_is_scored(tmp_path):
    toolbox, found = make_toolbox(), []
    toolbox.register("evaluate", lambda _: found.append(contents(tmp_path)) or (0.0,))
    evolve(tmp_path, 0, toolbox=toolbox, population=2)
    assert "checkpoint.npz" in found[0]


@pytest.mark.parametrize("cost", [0.01, 2])
def test_checkpoints_take_under_a_twentieth_of_the_clock(tmp_path, monkeypatch, cost):
    spent, saves = {"work": 0, "saving": 0}, []

    def save(folder, checkpoint, run):
        spent["saving"] += cost
        saves.append(checkpoint.state.generation)

    monkeypatch.setattr(recorder, "perf_counter", lambda: sum(spent.values()))
    monkeypatch.setattr(recorder, "save_checkpoint", save)
    monkeypatch.setattr(dw.Recorder, "_save_champion", lambda *_: None)
    evolve(tmp_path, 24, population=2, callback=lambda _: spent.update(work=spent["work"] + 10))
    assert spent["saving"] < 0.05 * sum(spent.values())
    assert max(np.diff(saves)) <= 10


def test_an_operators_exception_comes_through_with_the_run_saved(
    tmp_path, monkeypatch, capsys, unbroken
):
    fail = partial(monkeypatch.setenv, "FAULTY_OPERATOR", "1")
    with at_generation(3, fail), pytest.raises(ZeroDivisionError):
        evolve(tmp_path)
    assert "saved at generation 3" in capsys.readouterr().err
    monkeypatch.undo()
    evolve(tmp_path)
    assert outcome(tmp_path) == outcome(unbroken(SCRIPT))


def test_a_signal_during_the_last_write_still_ends_the_script(tmp_path, monkeypatch):
    write_json = files.write_json

    def write_and_signal(path, values):
        write_json(path, values)
        if values.get("finished"):
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(files, "write_json", write_and_signal)
    assert SCRIPT.run(tmp_path, 1) == 143


def test_ctrl_c_saves_even_if_it_ended_the_reader_of_messages(tmp_path):
    def closed_pipe(message):
        raise BrokenPipeError

    toolbox, keeper = make_toolbox(), dw.Recorder(tmp_path, notify=closed_pipe)
    with interrupted_at(2), pytest.raises(SystemExit, match="130"):
        dw.ea_curriculum(toolbox.population(n=2), toolbox, 5, recorder=keeper)
    assert files.read_progress(tmp_path).generation == 2


def test_signal_handlers_are_put_back_and_threads_need_none(tmp_path):
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    evolve(tmp_path / "main", 1)
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == before
    with ThreadPoolExecutor() as threads:
        threads.submit(evolve, tmp_path / "thread", 1).result()
    assert outcome(tmp_path / "thread") == outcome(tmp_path / "main")


def test_a_callback_that_stops_the_run_finishes_it(tmp_path):
    evolve(tmp_path, callback=lambda generation: generation.number == 3)
    progress = files.read_progress(tmp_path)
    assert (progress.generation, progress.finished) == (3, True)


def test_a_second_objective_gets_a_column(tmp_path):
    for generations in 1, 2:
        toolbox = dw.make_toolbox(dw.bundled_words()[:16], start_words=8, weights=(1.0, -1.0))
        toolbox.register("evaluate", lambda _: (0.25, 4.0))
        evolve(tmp_path, generations, toolbox=toolbox)
    last = table(tmp_path, "individuals")[-1]
    assert (last["generation"], last["fitness"], last["fitness_2"]) == ("2", "0.25", "4.0")


@pytest.mark.parametrize("name", ["scores.csv", "champion.npz", "vocabulary.txt"])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(dw.InputError, match=f"{name}, which a run would overwrite"):
        evolve(tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"population": 8}, "population was 6 and is now 8"),
        ({"islands": 2}, "islands was 1 and is now 2"),
        ({"schedule": {2: 13}}, "schedule.shards was"),
        ({"toolbox": make_toolbox(sigma=0.2)}, "mutate.sigma was 0.1 and is now 0.2"),
        ({"toolbox": dw.make_toolbox(dw.bundled_words()[:16], seed=1)}, "word list is not the"),
    ],
)
def test_each_change_to_a_script_is_named(unbroken, change, message):
    with pytest.raises(dw.InputError, match=message):
        evolve(unbroken(SCRIPT), **change)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"rate": 1}, {"rate": 2}),
        (np.zeros(99), np.eye(99)[-1]),
        ((0.2, 1.5), (0.2, 1.6)),
        (partial(jiggle, sigma=1), partial(jiggle, sigma=2)),
        (dw.mutate_tied, dw.mutate_sparse),
        (float("nan"), 0.0),
    ],
)
def test_any_argument_of_an_operator_is_part_of_the_run(tmp_path, first, second):
    def run_with(option):
        toolbox = make_toolbox()
        toolbox.register("mutate", lambda one, option: (one,), option=option)
        evolve(tmp_path, 0, toolbox=toolbox, population=2)

    run_with(first)
    run_with(first)
    with pytest.raises(dw.InputError, match=r"mutate\.option"):
        run_with(second)


def test_an_attribute_may_be_an_array_array_as_in_deaps_own_strategy(tmp_path):
    for given in array("f", [0.1, 2]), None:  # the second time, it is read back
        toolbox = dw.make_toolbox(dw.bundled_words()[:8], games=2)
        founders = toolbox.population(n=2)
        for founder in founders:
            founder.strategy = given
        dw.ea_curriculum(founders, toolbox, 1, verbose=False, recorder=dw.Recorder(tmp_path))
        assert [repr(one.strategy) for one in founders] == [repr(array("f", [0.1, 2]))] * 2
