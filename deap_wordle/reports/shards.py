"""What each shard did to the population."""

from itertools import pairwise

import numpy as np
import pandas as pd

from deap_wordle.reports.loading import Run

_RECORDED = ["wins_kept", "new_word_share", "old_tail_length", "new_tail_length"]
#: A shard has recovered once its old words are won this often, as a share of their earlier wins.
RECOVERED = 0.95


def shard_rows(run: Run) -> pd.DataFrame:
    """The rows of `run.generations` in which the vocabulary grew."""
    return run.generations[run.generations["vocabulary"].diff() > 0]


def shard_effects(run: Run) -> pd.DataFrame:
    """A row for each shard: median fitness before and after, recovery, and the measures of shock.

    `generations_to_recover` runs from the shard until the words known before it are won at least
    0.95 times as often as they were. It is NA if the next shard or the run's end comes first.
    """
    generations, shards = run.generations, shard_rows(run)
    before = generations.shift().loc[shards.index]
    # An older run has only its wins on all the words, which are no easier.
    old = generations["old_win_rate"].fillna(generations["win_rate_mean"]).to_numpy()
    waits = []
    for start, end in pairwise([*shards.index, len(generations)]):
        back = old[start:end] >= RECOVERED * before["win_rate_mean"][start]
        if not np.isnan(kept := shards["wins_kept"][start]):
            back[0] = kept >= RECOVERED  # it compares the same games, so luck has no part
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
