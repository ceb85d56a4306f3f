"""The first release's manual still runs, with smaller numbers.

`programs/` holds its snippets, and the one example that has since been rewritten.
"""

import re
import shutil
from pathlib import Path

import pytest

import deap_wordle as dw

HERE = Path(__file__).parent


@pytest.mark.filterwarnings("ignore:ImportWarning")
@pytest.mark.parametrize("path", sorted(HERE.glob("programs/*.txt")), ids=lambda path: path.stem)
def test_a_released_program(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "run", "runs/a", "runs/b", "runs/c":
        shutil.copytree(HERE / "format-1" / "tuned", name)
    Path("words.txt").write_text("\n".join(dw.bundled_words()[::200]))
    code = re.sub(r"ngen=\d+", "ngen=2", re.sub(r"\(n=\d+", "(n=4", path.read_text("utf-8")))
    names = {"__name__": "__main__"}
    exec(code.replace("model, seed=1", "model, steps=3, seed=1"), names)
    assert names["logbook"].select("gen")[:3] == [0, 1, 2]
