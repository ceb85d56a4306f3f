import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.cli import models
from deap_wordle.cli.main import main
from deap_wordle.runs.folder import read_progress
from tests.parallel.processes import PATIENCE, wait_for
from tests.runs.ways import PROGRAM, command, error_line, train_line

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pipes")

START_UP = """
import contextlib, sys
import deap_wordle
from deap_wordle.cli.main import main
with contextlib.suppress(SystemExit):
    main(["--help"])
assert main(["evaluate", "model.npz"]) == 0
heavy = {"pandas", "seaborn", "matplotlib", "scoop"} & set(sys.modules)
assert not heavy, heavy
"""

# The terminal hangs up at the worst moment: a bar is about to be drawn on it.
HANG_UP = """
import os, signal, sys
from deap_wordle.cli import main, runs
from deap_wordle.workflows import progress
runs._write_report = lambda *_: None  # it takes longer than the run
ours, theirs = os.openpty()
os.dup2(theirs, 2)
signal.signal(signal.SIGHUP, signal.SIG_IGN)
draw = progress.tqdm.__init__
def hang_up_and_draw(*args, **options):
    progress.tqdm.__init__ = draw
    os.close(ours)
    signal.raise_signal(signal.SIGHUP)
    draw(*args, **options)
progress.tqdm.__init__ = hang_up_and_draw
sys.exit(main.main(sys.argv[1:]))
"""


def test_import_help_and_evaluate_load_nothing_heavy(model_file):
    done = subprocess.run([sys.executable, "-c", START_UP], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_version_and_every_commands_help(capsys):
    assert command("--version") == 0
    assert capsys.readouterr().out == f"deap-wordle {dw.__version__}\n"
    assert command("--help") == 0
    names = re.findall(r"^    (\w+) ", capsys.readouterr().out, re.MULTILINE)
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert names == re.findall(r"^\| `(\w+)", manual.partition("`COMMAND")[0], re.MULTILINE)[1:]
    for name in names:
        assert command(name, "--help") == 0
        shown = capsys.readouterr().out
        assert "--charset" in shown or "--words" not in shown


@pytest.mark.parametrize(
    ("error", "message"),
    [(OSError(28, "No space", "a\nb"), "a b: No space"), (MemoryError(), "out of memory")],
)
def test_a_system_error_is_one_line(monkeypatch, capsys, error, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(models, "open_player", fail)
    assert command("evaluate") == 1
    assert message in error_line(capsys)


@posix
def test_a_closed_pipe_is_no_error_message(model_file):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "evaluate", model_file], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
def test_a_signal_to_the_whole_process_group_saves_the_run(tmp_path):
    line = [*PROGRAM, *train_line(run := tmp_path / "run", 10**6, workers=2)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, start_new_session=True, **pipes) as process:
        try:
            wait_for((run / "progress.json").exists, "the first generation")
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (process.returncode, out) == (130, "")
    assert "deap-wordle resume" in err.splitlines()[-1] and "Traceback" not in err


@posix
@pytest.mark.parametrize(
    ("line", "status"),
    [("assist <&- >&- 2>&-", 0), ("evaluate missing.npz 2>&-", 2), ("play crane >/dev/full", 1)],
)
def test_a_closed_or_full_stream_is_no_traceback(tmp_path, line, status):
    if "full" in line and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    line = ["sh", "-c", f'"$@" {line}', "sh", *PROGRAM]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, "")
    assert len(done.stderr.splitlines()) == (status == 1)


@posix
def test_a_terminal_that_hangs_up_saves_the_run(tmp_path):
    ours, theirs = os.openpty()
    line = [*PROGRAM, *train_line(run := tmp_path / "run", 10**6)]
    heed = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # these tests may be under nohup
    with subprocess.Popen(line, stdout=theirs, stderr=theirs, preexec_fn=heed) as process:
        try:
            wait_for((run / "progress.json").exists, "the first generation")
            process.send_signal(signal.SIGHUP)
            os.close(ours)
            assert process.wait(PATIENCE) == 129
        finally:
            process.kill()
            os.close(theirs)
    assert read_progress(run).generation == len(dw.load_run(run).generations) - 1


@posix
def test_a_run_under_nohup_outlives_its_terminal(tmp_path):
    line = [sys.executable, "-c", HANG_UP, *train_line(run := tmp_path / "run", 1)]
    assert subprocess.run(line, stdout=subprocess.DEVNULL).returncode == 0
    assert read_progress(run).generation == 1


def test_train_ends_with_its_report_and_the_scores_of_evaluate(tmp_path, capsys, words_only):
    assert main(train_line(tmp_path / "run", 2)) == 0
    printed = capsys.readouterr().out
    assert main(["evaluate", str(tmp_path / "run")]) == 0
    assert printed.startswith(capsys.readouterr().out)
    assert "greedy entropy" in (tmp_path / "run" / "report.html").read_text()
