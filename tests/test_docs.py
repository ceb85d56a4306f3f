"""The manual's examples run, and do what they say."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.runs.settings_file import gather_settings

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
PRINTS = {
    "own_mutation.py": r"wins: (9\d|100)%, random opener (9\d|100)%",
    "own_injection.py": r"mean: \d+% of the wins .*\nraw: \d+%",
    "own_network.py": r"founder wins [1-7]?\d%.*\nthe champion wins (9\d|100)%, and (9\d|100)%",
    "own_encoding.py": r"most wanted: wants_[a-z]",
    "stock_operators.py": r"wins: (9[5-9]|100)\.\d%, random opener (9\d|100)",
    "stock_cma.py": r"wins: (9[5-9]|100)\.\d%, random opener (9\d|100)",
    "stock_loop.py": r"wins: (9\d|100)%",
    "two_objectives.py": r"wins (9\d|100)\.\d% in 3\.\d\d guesses",
    "lineage_question.py": r"crossover\+mutation +-?0\.\d+ +0\.\d+\nmutation",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_no_example_is_left_out():
    elsewhere = "with_scoop.py", "is_my_mutation_better.py"  # below, and with the studies
    assert {path.name for path in EXAMPLES.glob("*.py")} == {*PRINTS, *elsewhere}


@pytest.mark.parametrize("name", PRINTS)
def test_an_example(name, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert re.search(PRINTS[name], capsys.readouterr().out)


def test_the_scoop_example():
    command = [sys.executable, "-m", "deap_wordle", "launch", "-n", "2", EXAMPLES / "with_scoop.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert re.search(r"wins: (9\d|100)%", done.stdout)


def test_the_long_run_is_longer_than_the_default():
    recipe, default = gather_settings(EXAMPLES / "long-run.toml", {}), gather_settings(None, {})
    assert recipe.generations > default.in_full().generations


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"docs/{name}.md"
            for name in ("toolboxes", "genes", "searches", "symmetric", "curriculum")
        ),
    ],
)
def test_a_pages_snippets_run_in_order(page):
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    )
    names = {"__name__": "__main__"}
    exec(re.sub(r"ngen=\d+", "ngen=4", re.sub(r"\(n=\d+", "(n=8", code)), names)
    assert names["logbook"][-1]["fitness_max"] > 0


def test_the_readme_gives_the_command_that_ci_runs():
    assert (ROOT / ".ci" / "run").read_text().splitlines()[-1] in (ROOT / "README.md").read_text(
        "utf-8"
    )


def test_every_public_name_loads_and_is_documented():
    assert [name for name in dw.__all__ if not getattr(dw, name).__doc__] == []
