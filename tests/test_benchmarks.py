"""Each benchmark's quick mode gives its tables. Nothing here judges a time."""

import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import deap_wordle as dw
from deap_wordle.studies.arms import SettingsArm
from deap_wordle.studies.study_file import read_study, sweep_arms
from tests.runs.ways import read_settings

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
STUDIES = BENCHMARKS / "studies"


@pytest.fixture
def script(tmp_path, monkeypatch, capsys):
    """Run a benchmark in this process, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(BENCHMARKS)
    monkeypatch.setattr("deap_wordle.studies.page.write_study_page", lambda study: None)

    def script(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(BENCHMARKS / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out

    with plt.rc_context():  # a benchmark may set a theme, and leave figures open
        yield script
    plt.close("all")


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_study_file_is_valid(path):
    asked = read_study(path)
    arms = sweep_arms(asked["arms"], asked["sweep"])[0] if "sweep" in asked else asked["arms"]
    words = {"words": dw.bundled_words(next(iter(arms.values())).get("length", 5))[:60]}
    made = [SettingsArm(arm | words, {}, None, None, print).settings for arm in arms.values()]
    assert [one for place, one in enumerate(made) if one in made[:place]] == []
    assert len(asked["seeds"]) >= 3


def test_the_long_run_is_the_manuals():
    recipe = read_settings(BENCHMARKS.parent / "docs" / "examples" / "long-run.toml")
    assert read_study(STUDIES / "long-run.toml")["arms"]["long"] == recipe


@pytest.mark.slow
def test_the_tables_and_plots_of_the_manual(script):
    tiny = {"words": dw.bundled_words()[::40], "population": 4, "games": 8, "start_words": 20}
    arms = read_study(STUDIES / "shock-tuned.toml")["arms"]
    short = tiny | {"generations": 3, "shards": {2: 50}}
    study = dw.run_study({name: arms[name] | short for name in list(arms)[2:5]}, "shock-tuned", 2)
    dw.run_study({"a": tiny | {"generations": 20, "shards": {}}}, "published", 1)
    printed = script("shock", "shock-tuned", "published", "--images", ".")
    kept = 100 * study.by_seed("wins_kept")
    assert (
        f"| tuned | global | median | 1.0 ± 0.0 | {kept['global median'].mean():.1f} ±" in printed
    )
    gain = (kept["global median"] - kept["global raw"]).mean()
    assert f"| tuned | global | median | {gain:.1f} ±" in printed
    assert "| 20 | 0.140 |" in printed
    assert Path("shock-childless.png").exists()
    printed = script("results", "shock-tuned", "--losses")
    assert f"| global raw | {100 * study.summary['median'][1]:.1f}" in printed
    assert "| cause | games lost |" in printed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("stalls --seeds 1", ["| by level, sigma 0.1 |"]),
        ("teaching --seeds 1", ["| `calibrated`, new words |"]),
        ("transfer", ["| general | consistent | entropy |", "| primes | 143 |"]),
        ("own_loop", ["| own_batch |", "| attention |", "| True |"]),
        (
            "attention_games out.csv --seeds 1",
            ["| quordle | entropy |", "| jotto | hand-set |"],
        ),
        ("verdicts", ["two humps", "Gains of 2.5"]),
        ("studies/cures --seeds 1 --out cures", ["cannot tell lexicase from default"]),
    ],
)
def test_a_quick_mode_in_this_process(script, arguments, rows):
    printed = script(*arguments.split(), "--quick")
    assert [row for row in rows if row not in printed] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("speed", ["share of the limit", "| a generation at 50 words | dense |"]),
        ("speed --network attention", ["share of the limit", "| attention |"]),
        ("scaling --only workers", ["speed-up", "peak MB"]),
        ("cluster --floors", ["busy, %", "| the same result |"]),
        ("cluster --hosts 1", ["| plain DEAP |", "| islands |", "| own loop |"]),
        ("study_scaling", ["speed-up", "The same results: True"]),
        ("attention_cost", ["over tuned", "peak MB at 200 words"]),
        ("growth", ["adapt", "export"]),
        ("polish", ["peak MB"]),
    ],
)
def test_a_quick_mode(tmp_path, name, rows):
    name, *flags = name.split()
    command = [sys.executable, BENCHMARKS / f"{name}.py", "--quick", *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert [row for row in rows if row not in done.stdout] == []
