"""What each shard did to the population."""

import numpy as np
import pandas as pd

from deap_wordle.reports.loading import Run

_RECORDED = ["wins_kept", "new_word_share", "old_tail_length", "new_tail_length"]


def shard_rows(run: Run) -> pd.DataFrame:
    """The rows of `run.generations` in which the vocabulary grew."""
    return run.generations[run.generations["vocabulary"].diff() > 0]


def shard_effects(run: Run) -> pd.DataFrame:
    """A row for each shard: median fitness before and after, recovery, and the measures of shock.

    `generations_to_recover` runs from the shard until every cell is tested on it and the median
    fitness is as good as before. It is NA if that never happens.
    """
    shards = shard_rows(run)
    before = run.generations.shift().loc[shards.index]
    level = run.generations["fitness_median"].to_numpy() * run.direction
    least_exposure = run.scores.groupby("generation")["exposure"].min().to_numpy()
    waits = []
    for start, words in zip(shards["generation"], shards["vocabulary"], strict=True):
        back = (level[start:] >= level[start - 1]) & (least_exposure[start:] >= words)
        waits.append(int(np.argmax(back)) if back.any() else None)
    table = shards[["generation", "vocabulary"]].assign(
        words_added=(shards["vocabulary"] - before["vocabulary"]).astype(np.int64),
        fitness_before=before["fitness_median"],
        fitness_after=shards["fitness_median"],
        generations_to_recover=pd.array(waits, dtype="Int64"),
        # A generation is bred before its shard comes, so the next row shows the selection.
        childless_share=run.generations["childless_share"].shift(-1).loc[shards.index],
    )
    ratio = shards["new_tail_length"] / shards["old_tail_length"]
    return table.join(shards[_RECORDED]).assign(tail_ratio=ratio).reset_index(drop=True)
