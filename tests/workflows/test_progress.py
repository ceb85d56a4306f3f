import io
import sys

from deap_wordle.workflows import progress


def test_a_quick_job_shows_nothing(capsys):
    with progress.progress_bar("Playing", 10, "games") as bar:
        bar.update(10)
    assert capsys.readouterr() == ("", "")


def test_a_log_gets_whole_lines(capsys):
    with progress.progress_bar("Polishing", 2000, "steps", delay=0, mininterval=0) as bar:
        progress.notify("A note.")
        bar.update(3)
    lines = [line.partition(", ")[0] for line in capsys.readouterr().err.split("\n")]
    assert lines == ["Polishing: 0/2,000 steps", "A note.", "Polishing: 3/2,000 steps", ""]


def test_a_terminal_gets_a_bar_that_leaves_the_last_message_in_view(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.progress_bar("Playing", 8, "games", delay=0):
        progress.notify("A note.")
    before, after = terminal.getvalue().split("\rA note.\n")
    assert "Playing: 0/8 games, ? left |" in before
    assert not after.rstrip("\r").split("\r")[-1].strip()
