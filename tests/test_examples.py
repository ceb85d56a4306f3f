"""The manual's examples run, do what they say, and learn."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.evolution import assembly
from deap_wordle.policy.games import opened_games

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
WINS = r"wins: \d+(\.\d)?%, random opener \d+"
PRINTS = {
    "own_mutation.py": WINS,
    "own_injection.py": r"mean: (9\d|100)% of the wins .*\nraw: [1-8]?\d%",
    "own_network.py": r"founder wins [1-7]?\d%.*\nthe champion wins (9\d|100)%, and (9\d|100)%",
    "own_formula.py": r"(add|sub|mul)\(.*\nwins: (9\d|100)%",
    "own_encoding.py": r"(7[5-9]|[89]\d|100)% of the letters are avoided",
    "stock_operators.py": WINS,
    "stock_cma.py": WINS,
    "stock_loop.py": WINS,
    "two_objectives.py": r"wins (9\d|100)\.\d% in 3\.\d\d guesses",
    "lineage_question.py": r"crossover\+mutation +-?0\.\d+ +0\.\d+\nmutation",
}
TESTED_ELSEWHERE = {
    "with_scoop.py",
    "map_elites.py",
    "hardest_first.py",
    "own_loop.py",
    "own_game.py",
    "is_my_mutation_better.py",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lead(bred, founders):
    """The published score of the best bred model, less that of the best founder, on new games."""
    words = bred[0].words
    rng = np.random.default_rng(0)
    games = opened_games(np.resize(rng.permutation(len(words)), 200), len(words), rng)
    founders = [dw.teach(one, words, injection="spelled") for one in founders]
    best = [
        max(outcome.classic_score for outcome in dw.play_population(models, games))
        for models in (bred, founders)
    ]
    return best[0] - best[1]


def test_no_example_is_left_out():
    assert {path.name for path in EXAMPLES.glob("*.py")} == {*PRINTS, *TESTED_ELSEWHERE}


@pytest.mark.parametrize("name", PRINTS)
def test_an_example_breeds_better_than_its_best_founder(name, capsys, monkeypatch):
    made, draw = [], assembly._population

    def population(toolbox, n):
        drawn = draw(toolbox, n)
        made.append(([one.copy() for one in drawn], drawn))  # every loop evolves its list in place
        return drawn

    Path("words.txt").write_text("\n".join(dw.bundled_words()[::8]))
    monkeypatch.setattr(sys, "argv", [name, "words.txt"])
    monkeypatch.setattr(assembly, "_population", population)
    names = runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert re.search(PRINTS[name], capsys.readouterr().out)
    if made:
        founders, bred = made[0]
    else:  # CMA-ES begins with as many draws of the founders' distribution
        toolbox = names["toolbox"]
        founders, bred = toolbox.population(32), [toolbox.from_genes(names["strategy"].centroid)]
    assert lead(bred, founders) > 0.01


def test_the_example_game_is_learned(monkeypatch, capsys):
    Path("words.txt").write_text("\n".join(dw.bundled_words()[::40]))
    monkeypatch.setattr(sys, "argv", ["own_game.py", "words.txt"])
    code = (EXAMPLES / "own_game.py").read_text().replace("= 64, 100", "= 32, 14")
    exec(code, {"__name__": "__main__"})
    assert re.search(r"jotto wins: (9\d|100)\.", capsys.readouterr().out)
    assert dw.load_run("runs/jotto-1").tests.win_rate.iloc[0] < 0.8


def test_the_scoop_example():
    command = [sys.executable, "-m", "deap_wordle", "launch", "-n", "2", EXAMPLES / "with_scoop.py"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert re.search(WINS, done.stdout)
    founders = dw.make_toolbox(dw.bundled_words()[::10], seed=1).population(n=16)
    assert lead([dw.load_model("runs/scoop/champion.npz")], founders) > 0.01


def test_the_pyribs_example_fills_an_archive_and_beats_its_founders(monkeypatch, capsys):
    words = [word for word in dw.bundled_words(4) if word[1] == "a"][::2]
    Path("words.txt").write_text("\n".join(words))
    monkeypatch.setattr(sys, "argv", ["map_elites.py", "words.txt"])
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling takes longer than the run
    code, names = (EXAMPLES / "map_elites.py").read_text(), {"__name__": "__main__"}
    with plt.rc_context():
        exec(code.replace("GENERATIONS = 10, 100", "GENERATIONS = 10, 12"), names)
    plt.close("all")
    assert re.search(WINS, capsys.readouterr().out)
    run = dw.load_run("runs/map-elites-1")
    assert run.scores.groupby("generation").size().nunique() > 1  # the elites played again
    assert len(names["strategy"].archive) > 5
    assert plt.imread(run.path / "archive.png").std() > 0
    founders = dw.make_toolbox(words, preset="attention", seed=1).population(32)
    assert lead([run.champion], founders) > 0.01


def test_the_tutorial_runs_in_a_kernel_and_shows_what_it_says(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(EXAMPLES.parent / "tutorial.ipynb", 4)
    shown = [len(cell.get("outputs", ())) > 0 for cell in notebook.cells]
    checks = """
assert run.tests.win_rate.iloc[0] < 0.7 and card.random_opener.win_rate > 0.95
assert logs["raw"].wins_kept[8] < 0.8 and logs["median"].wins_kept[8] > 0.9
assert 0 < births.query("operator == 'mutation'").survived.mean() < 1
assert cards["best founder"].own_opener.win_rate < 0.95 < cards["champion"].random_opener.win_rate
"""
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [cell.get("outputs", ()) for cell in notebook.cells[:-1]]
    assert [len(some) > 0 for some in outputs] == shown  # the manual renders the saved ones
    assert "stderr" not in {one.get("name") for some in outputs for one in some}
