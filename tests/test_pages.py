import shutil

import pytest

from deap_wordle.cli.main import main
from tests.reports.conftest import real, recorded
from tests.reports.pedigrees import KNOWN, write_run
from tests.studies.folders import write_study

__all__ = ["real", "recorded"]

RELOAD = 'http-equiv="refresh"'


@pytest.fixture
def watch(monkeypatch, unrendered):
    def watch(folder, *steps):
        """The page at each pause, in which the next step happens, and at the end."""
        steps, pages = iter(steps), []

        def pause(seconds):
            pages.append((folder / "report.html").read_text("utf-8"))
            (folder / "report.html").write_text("not written again")
            next(steps)()

        monkeypatch.setattr("deap_wordle.pages.sleep", pause)
        assert main(["report", str(folder), "--watch"]) == 0
        return [*pages, (folder / "report.html").read_text("utf-8")]

    return watch


def test_the_page_follows_a_run_to_its_end(tmp_path, watch, real, words_only, capsys):
    write_run(tmp_path, KNOWN[:2])
    first, idle, last = watch(
        tmp_path, lambda: None, lambda: shutil.copytree(real.path, tmp_path, dirs_exist_ok=True)
    )
    assert "at generation 1" in first and RELOAD in first
    assert idle == "not written again"
    assert "After 6 generations" in last and RELOAD not in last
    assert capsys.readouterr().out == f"{tmp_path / 'report.html'}\n"


def test_the_page_follows_a_study_to_its_end(tmp_path, watch, real):
    write_study(tmp_path, {"a": [None]}, real)
    first, last = watch(tmp_path, lambda: write_study(tmp_path, {"a": [0.5]}, real))
    assert (RELOAD in first, RELOAD in last, "50.0%" in last) == (True, False, True)
