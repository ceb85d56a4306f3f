"""Each benchmark's quick mode gives its tables. Nothing here judges a time."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def run(folder, name, *arguments):
    command = [sys.executable, BENCHMARKS / f"{name}.py", "--quick", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done


def test_shock_saves_its_tables_and_resumes(tmp_path):
    first = run(tmp_path, "shock", "--seeds", "2")
    results = tmp_path / "results" / "shock"
    runs = pd.read_csv(results / "runs.csv")
    assert len(runs) == 2 * 2 * 3 * 2
    assert runs.query("injection != 'raw'")["tail ratio"].tolist() == pytest.approx([1] * 16)
    assert (results / "shock-childless.png").exists()
    min((results / "jobs").glob("tuned*")).unlink()
    again = run(tmp_path, "shock", "--seeds", "2")
    assert again.stdout == first.stdout
    assert again.stderr.count("done:") == 1


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("learning --seeds 1", ["| random-search |", "| greedy-entropy | 100.0 |", "| classic |"]),
        ("learning --seeds 1 --arms polish polish-teach", ["With gradients", "| polish |"]),
        ("learning --seeds 1 --cost", ["| default |"]),
        ("cures --seeds 1", ["| lexicase selection |"]),
        ("speed", ["against one at a time", "| a generation at 50 words | dense |"]),
        ("scaling", ["speed-up", "peak MB"]),
    ],
)
def test_a_quick_mode(tmp_path, arguments, rows):
    printed = run(tmp_path, *arguments.split()).stdout
    assert [row for row in rows if row not in printed] == []
