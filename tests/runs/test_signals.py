import os
import signal
import time

import pytest

import deap_wordle as dw
from deap_wordle.runs import recorder
from tests.parallel.processes import PATIENCE
from tests.runs.own_operators import make_toolbox
from tests.runs.ways import WAYS, interrupted_at, outcome

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs SIGHUP")
COMMAND, SCRIPT = WAYS["small"], WAYS["script"]


def signal_and_hang(*args, **keywords):
    signal.raise_signal(signal.SIGTERM)
    time.sleep(PATIENCE)
    pytest.fail("the step was left to run on")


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
    toolbox.register("map", lambda *task: signal_and_hang() if next(calls) == 9 else map(*task))
    assert SCRIPT.run(tmp_path, toolbox=toolbox) == 143
    assert 0 < len(dw.load_run(tmp_path).generations) < 8
    assert SCRIPT.run(tmp_path) == 0
    assert outcome(tmp_path) == outcome(unbroken(SCRIPT))


def test_a_signal_cuts_off_the_playoff(unbroken, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "playoff", signal_and_hang)
        assert COMMAND.run(tmp_path / "run") == 143
    assert COMMAND.run(tmp_path / "run") == 0
    assert outcome(tmp_path / "run") == outcome(unbroken(COMMAND))


def test_a_slow_save_is_not_cut_off(tmp_path, monkeypatch):
    save, saved = recorder.save_checkpoint, []

    def slowly(folder, checkpoint, run):
        if checkpoint.state.generation == 0:
            saved.append("begun")
            for _ in range(2):
                signal.raise_signal(signal.SIGINT)
        save(folder, checkpoint, run)

    monkeypatch.setattr(recorder, "save_checkpoint", slowly)
    assert SCRIPT.run(tmp_path) == 130
    assert (saved, len(dw.load_run(tmp_path).generations)) == (["begun"], 1)
