import re
from pathlib import Path

import numpy as np
import pandas as pd

import deap_wordle as dw


def test_the_page_on_games_runs_and_shows_true_colours(capsys):
    page = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
    names = {"dw": dw, "np": np, "pd": pd}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert {"crane", "moist"} <= dict(names["rows"]).keys()
    assert f'("pilot", (None, "{dw.feedback("pilot", "moist")}"))' in page
    assert names["toolbox"].rules.game == "no_yellows on 2 boards"
    assert "random_opener" in capsys.readouterr().out
