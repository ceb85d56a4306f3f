"""How learning went: what each shard did to the population, and when habits came."""

from itertools import pairwise

import numpy as np
import pandas as pd

from deap_wordle.reports.loading import Run

#: A shard has recovered once its old words are won this often, as a share of their earlier wins.
RECOVERED = 0.95
HABITS = "keeps_greens", "avoids_greys", "reuses_yellows", "moves_yellows"
HABIT_LEVEL = 0.9


def shard_rows(run: Run) -> pd.DataFrame:
    """The rows of `run.generations` in which the vocabulary grew."""
    return run.generations[run.generations["vocabulary"].diff() > 0]


def shard_effects(run: Run) -> pd.DataFrame:
    """A row for each shard: median fitness before and after, recovery, and the measures of shock.

    `generations_to_recover` runs from the shard until the words known before it are won at least
    0.95 times as often as they were. It is NA if the next shard or the run's end comes first.
    """
    generations = run.generations
    shards = shard_rows(run)
    before = generations.shift().loc[shards.index]
    # Where wins on the old words were not recorded, those on all the words are no easier.
    old = generations["old_win_rate"].fillna(generations["win_rate_mean"]).to_numpy()
    waits = []
    for start, end in pairwise([*shards.index, len(generations)]):
        back = old[start:end] >= RECOVERED * before["win_rate_mean"][start]
        kept = shards["wins_kept"][start]
        if not np.isnan(kept):
            back[0] = kept >= RECOVERED  # it compares the same games, so luck has no part
        waits.append(back.argmax() if back.any() else None)
    table = shards[["generation", "vocabulary"]].assign(
        words_added=(shards["vocabulary"] - before["vocabulary"]).astype(int),
        fitness_before=before["fitness_median"],
        fitness_after=shards["fitness_median"],
        generations_to_recover=pd.array(waits, dtype="Int64"),
        # A generation is bred before its shard comes, so the next row shows the selection.
        childless_share=generations["childless_share"].shift(-1).loc[shards.index],
        **shards[["wins_kept", "new_word_share", "old_tail_length", "new_tail_length"]],
        tail_ratio=shards["new_tail_length"] / shards["old_tail_length"],
    )
    return table.reset_index(drop=True)


def habit_onsets(run: Run, level: float = HABIT_LEVEL) -> pd.DataFrame:
    """For each `habit`: its `first` and `last` share, and the `generation` since which it has held.

    That is the test from which on its share is at least `level`, or NA if it ends below. A habit
    that means nothing in the run's game has no row.
    """
    rows = []
    for habit in HABITS:
        shares = run.tests.set_index("generation")[habit].dropna()
        if len(shares):
            held = shares.index[(shares >= level)[::-1].cummin()[::-1]]
            rows.append((habit, shares.iloc[0], shares.iloc[-1], held.min()))
    table = pd.DataFrame(rows, columns=["habit", "first", "last", "generation"])
    return table.astype({"generation": "Int64"})
