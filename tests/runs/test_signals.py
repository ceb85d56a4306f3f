import os
import signal
import threading
import time

import pytest

import deap_wordle as dw
from deap_wordle.cli.progress import ProgressDisplay
from deap_wordle.runs import notices, recorder, signals
from deap_wordle.workflows import train
from tests.parallel.processes import PATIENCE
from tests.runs.own_operators import make_toolbox
from tests.runs.ways import WAYS, interrupted_at, outcome

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")
COMMAND, SCRIPT = WAYS["command"], WAYS["script"]


def signal_and_hang(*args, **keywords):
    signal.raise_signal(signal.SIGTERM)
    time.sleep(PATIENCE)
    pytest.fail("the step was left to run on")


@pytest.fixture(autouse=True)
def little_grace(monkeypatch):
    monkeypatch.setattr(signals, "_GRACE", 0.05)


@pytest.fixture
def hangup():
    before = signal.signal(signal.SIGHUP, lambda *_: pytest.fail("SIGHUP was not taken"))
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("hangup")
def test_sighup_saves_unless_it_was_being_ignored(way, unbroken, tmp_path, capsys):
    with interrupted_at(3, signal.SIGHUP):
        assert way.run(tmp_path / "run") == 129
    assert "The run is saved at generation" in capsys.readouterr().err
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # as nohup does
    with interrupted_at(5, signal.SIGHUP):
        assert way.run(tmp_path / "run") == 0
    assert outcome(tmp_path / "run") == outcome(unbroken(way))


def test_at_a_prompt_ctrl_c_saves_and_then_interrupts(unbroken, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.ps1", ">>> ", raising=False)
    with interrupted_at(3), pytest.raises(KeyboardInterrupt):
        SCRIPT.run(tmp_path)
    assert "The run is saved at generation" in capsys.readouterr().err
    with interrupted_at(5, signal.SIGTERM):  # whoever sends this wants the process to end
        assert SCRIPT.run(tmp_path) == 143
    assert SCRIPT.run(tmp_path) == 0
    assert outcome(tmp_path) == outcome(unbroken(SCRIPT))


def test_one_signal_cuts_off_a_long_generation(unbroken, tmp_path):
    toolbox, calls = make_toolbox(), iter(range(999))
    toolbox.register("map", lambda *task: signal_and_hang() if next(calls) == 6 else map(*task))
    assert SCRIPT.run(tmp_path, toolbox=toolbox) == 143
    assert 0 < len(dw.load_run(tmp_path).generations) < 8
    assert SCRIPT.run(tmp_path) == 0
    assert outcome(tmp_path) == outcome(unbroken(SCRIPT))


@pytest.mark.parametrize(
    ("module", "step", "line"),
    [(recorder, "choose_champion", "Choosing the champion"), (train, "evaluate_model", "Scoring")],
)
def test_the_last_steps_show_progress_and_stop(unbroken, tmp_path, monkeypatch, module, step, line):
    shown = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(notices, "_FIRST", 0.01)
        patch.setattr(ProgressDisplay, "notify", lambda _, text: line in text and shown.set())
        patch.setattr(module, step, lambda *a, **k: shown.wait(PATIENCE) and signal_and_hang())
        assert COMMAND.run(tmp_path / "run") == 143
    assert COMMAND.run(tmp_path / "run") == 0
    assert outcome(tmp_path / "run") == outcome(unbroken(COMMAND))


def test_a_slow_save_is_not_cut_off(tmp_path, monkeypatch):
    save, saved = recorder.save_checkpoint, []

    def slowly(folder, checkpoint):
        if checkpoint.state.generation == 0:
            saved.append("begun")
            for _ in range(2):
                signal.raise_signal(signal.SIGINT)
        save(folder, checkpoint)

    monkeypatch.setattr(recorder, "save_checkpoint", slowly)
    assert SCRIPT.run(tmp_path) == 130
    assert (saved, len(dw.load_run(tmp_path).generations)) == (["begun"], 1)
