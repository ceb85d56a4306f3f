"""What older tables do not hold, worked out for `load_run`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.operators.score import MAX_GAMES


def with_totals(generations: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """Format 1 did not count evaluations and games, but they follow from its settings."""
    if generations["evaluations"].notna().any():
        return generations
    each = settings.get("games.count", settings.get("games"))
    if each in (None, "three_games_per_word"):
        each = 3 * generations["exposure_mean"]
    elif not (isinstance(each, int) and 0 < each <= MAX_GAMES):
        each = np.nan
    evaluations = pd.Series(settings["population"], generations.index, int)
    games = (evaluations * each).cumsum().round()
    return generations.assign(
        evaluations=evaluations.cumsum(),
        games=games.astype(int) if (games < 2**53).all() else np.nan,
    )


def shards_of(words: Sequence[str], generations: pd.DataFrame) -> pd.DataFrame:
    """Before format 3, the order of the words taught was kept only in the champion."""
    first = generations["vocabulary"].to_numpy().searchsorted(np.arange(len(words)), "right")
    return pd.DataFrame({"word": pd.Series(words, dtype=str), "generation": first})
