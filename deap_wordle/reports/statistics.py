"""Statistics of a run: what each shard did, when habits came, and who descends from whom."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from deap_wordle.disk import StrPath, atomic_write
from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.reports.loading import Run
from deap_wordle.typing import Flags, Ints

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


NOBODY = -1
_SUCCESS = [
    *("births", "compared", "beats_parent", "mean_gain"),
    *("beats_low", "gain_low", "beats_high", "gain_high"),
]
_RESAMPLES = 1000
_FEWEST_GENERATIONS = 5  # for an interval; resamples of fewer are too much alike
_FEWEST_PAIRED = 0.1  # of the births; below it, they are the children of a few elite parents
# Some spreadsheets also start a cell at a semicolon, a tab or a line end.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[-=+@\t\r])")


class Pedigree:
    """Arrays of shape (individuals,), in which an individual is its row of `Run.individuals`."""

    def __init__(self, run: Run) -> None:
        table = run.individuals
        self.ids = pd.Index(table["id"])
        self.born: Ints = table["generation"].to_numpy()
        self.parent = self._rows(table["parent"])
        self.mate = self._rows(table["mate"])
        self.mate[self.mate == self.parent] = NOBODY
        self.last_alive: Ints = table["death"].to_numpy(int, na_value=len(run.generations)) - 1
        for link in self.parent, self.mate:  # a search may keep a parent that it no longer scores
            known = link != NOBODY
            np.maximum.at(self.last_alive, link[known], self.born[known] - 1)

    def _rows(self, ids: Any) -> Ints:
        """A script may bring in a genome whose id is from another run. That names no parent."""
        rows = self.ids.get_indexer(ids.fillna(NOBODY))
        return np.where(rows < np.arange(len(rows)), rows, NOBODY)

    def reach(self, *links: Ints) -> Ints:
        """The last generation in which each individual, or a descendant along `links`, lives."""
        reach = [*self.last_alive.tolist(), 0]  # the spare place is NOBODY's
        for child, parents in reversed(list(enumerate(np.transpose(links).tolist()))):
            for parent in parents:
                reach[parent] = max(reach[parent], reach[child])
        return np.array(reach[:-1])


def ancestry(run: Run) -> pd.DataFrame:
    """For each generation, the founders that survive and the most recent common ancestor.

    `founders` counts descent through either parent. `founder_lines`, `mrca` (an id) and
    `generations_to_mrca` follow first parents. The last two are NA while several lines remain.
    """
    pedigree = Pedigree(run)
    now = run.generations["generation"]
    parent = pedigree.parent
    born = pedigree.born
    by_line = pedigree.reach(parent)
    by_either = pedigree.reach(parent, pedigree.mate)

    def count(among: Flags, until: Ints) -> Ints:
        """How many of some individuals have been born, and still last, in each generation."""
        return born[among].searchsorted(now, "right") - np.sort(until[among]).searchsorted(now)

    # An individual is a fork until it has died, and so have the lines of all its children but one.
    # With one line left, the oldest fork is the common ancestor.
    longest_first = np.argsort(-by_line)
    rivals = longest_first[pd.Index(parent[longest_first]).duplicated()]
    fork_until = np.append(pedigree.last_alive, 0)  # the spare place is NOBODY's
    np.maximum.at(fork_until, parent[rivals], by_line[rivals])
    oldest = np.maximum.accumulate(fork_until).searchsorted(now)
    ancestors = np.where(count(parent == NOBODY, by_line) == 1, oldest, NOBODY)
    found = run.individuals[["id", "generation"]].astype("Int64").reindex(ancestors)
    return now.to_frame().assign(
        founders=count(born == 0, by_either),
        founder_lines=count(born == 0, by_line),
        mrca=found["id"].array,
        generations_to_mrca=now - found["generation"].array,
    )


def lineage_shares(run: Run, *, every: int | None = None) -> pd.DataFrame:
    """The `share` of each generation that descends from each `ancestor`, by first parents.

    The ancestors are the founders. With `every`, the count starts afresh from the living once in
    that many generations. A line that has died out has no row.
    """
    if every is not None:
        check_number("every", every, 1)
    pedigree = Pedigree(run)
    era = every or len(run.generations) + 1
    born = pedigree.born
    line = pedigree.ids.to_list()
    is_elder = born[pedigree.parent] <= born // era * era  # the parent is one of the ancestors
    for child, parent in enumerate(pedigree.parent.tolist()):
        if parent != NOBODY:
            line[child] = pedigree.ids[parent] if is_elder[child] else line[parent]
    living = run.scores.query("selected")
    rows = pedigree.ids.get_indexer(living["id"])
    is_ancestor = born[rows] <= living["generation"] // era * era
    ancestors = living["id"].where(is_ancestor, np.take(line, rows)).rename("ancestor")
    shares = ancestors.groupby(living["generation"]).value_counts(normalize=True)
    return shares.sort_index().reset_index(name="share")


def offspring_counts(run: Run) -> pd.DataFrame:
    """The `children` that each `id` of each `generation` but the last has in the next one.

    A child counts once for its parent and once for a different mate. A survivor counts as one
    child of itself. Only those that were selected count.
    """
    living = run.scores.query("selected")[["generation", "id"]]
    table = living.merge(run.individuals, "left", ["generation", "id"], indicator=True)
    parents = table["parent"].mask(table["_merge"] == "left_only", table["id"])
    mates = table["mate"].mask((table["mate"] == parents).fillna(False))
    sources = pd.concat([parents, mates])
    counts = sources.groupby(table["generation"] - 1).value_counts().rename("children")
    earlier = living[living["generation"] < len(run.generations) - 1]
    return earlier.join(counts, on=["generation", "id"]).fillna(0).astype(int)


def line_of_descent(run: Run, individual: int | None = None) -> pd.DataFrame:
    """The first parents from a founder to the id `individual`, by default the champion.

    The rows are those of `run.individuals`, with three columns added. `parent_fitness` is the
    parent's latest score, and `same_games` says if that was on the child's own games. `gain` is
    positive if the child is the better, and NaN if they were tested on different words.
    """
    wanted = run.champion_id if individual is None else individual
    pedigree = Pedigree(run)
    if wanted not in pedigree.ids:
        lacked = "champion with an id, so name one" if wanted is None else f"individual {wanted!r}"
        raise InputError(f"{run.path} has no {lacked}")
    line = [pedigree.ids.get_loc(wanted)]
    while pedigree.parent[line[-1]] != NOBODY:
        line.append(pedigree.parent[line[-1]])
    return run.individuals.loc[line[::-1]].join(_gains(run)).reset_index(drop=True)


def operator_success(
    run: Run, by: str | Sequence[str] = "operator", *, same_games: bool | None = None
) -> pd.DataFrame:
    """How often each operator's children beat their first parents, and by how much.

    For each `operator`, or each value of the columns `by` of `run.individuals`, it gives `births`,
    those `compared`, `beats_parent` and `mean_gain`. Their 95% intervals, from `beats_low` to
    `beats_high` and from `gain_low` to `gain_high`, resample whole generations, and need five.
    `copy_beats_parent` and `copy_gain` are what an unchanged copy gets in the same comparison.

    With `same_games`, a child is compared only with a parent that played the child's own games.
    Without, it is compared with its parent's score in an earlier generation. The default is the
    first if that covers a tenth of the births. The column `same_games` says which was used.
    """
    names = [by] if isinstance(by, str) else list(by)
    for name in names:
        check_choice("by", name, run.individuals.columns)
    bred = run.individuals.join(_gains(run)).query("generation > 0")
    if same_games is None:
        same_games = bool(bred["same_games"].mean() >= _FEWEST_PAIRED)
    if same_games:
        bred = bred.assign(gain=bred["gain"].where(bred["same_games"]))
    else:
        bred = bred.assign(gain=_gains(run, same_games=False)["gain"][bred.index])
    groups = bred.groupby(names, dropna=False)
    table = pd.DataFrame([_success(births) for _, births in groups], groups.size().index, _SUCCESS)
    copies = _success(bred.query("operator in ('copy', 'migration')"))[2:4]
    # With no copy to show otherwise, equal genes play equal games alike.
    beats, gain = np.nan_to_num(copies) if same_games else copies
    table = table.assign(copy_beats_parent=beats, copy_gain=gain, same_games=same_games)
    return table.reset_index()


def _success(births: pd.DataFrame) -> list[float]:
    """The values of `_SUCCESS`. A generation's births share games, so they are resampled as one."""
    gains = births["gain"].dropna()
    scored = pd.DataFrame({"count": 1, "beats": gains > 0, "gain": gains})
    sums = scored.groupby(births["generation"]).sum().to_numpy(float)
    bounds = np.full(4, np.nan)
    if len(sums) >= _FEWEST_GENERATIONS:
        totals = np.random.default_rng(0).choice(sums, (_RESAMPLES, len(sums))).sum(1)
        bounds = np.quantile(totals[:, 1:] / totals[:, :1], [0.025, 0.975], axis=0).ravel()
    return [len(births), len(gains), scored["beats"].mean(), gains.mean(), *bounds]


def _gains(run: Run, *, same_games: bool = True) -> pd.DataFrame:
    """Each birth against its parent's latest score, which may be on its own games if allowed."""
    births = run.individuals
    scores = run.scores[["generation", "exposure", "fitness"]]
    scores = scores.assign(parent=run.scores["id"], when=scores["generation"])
    wanted = births[["generation", "parent"]].fillna(NOBODY).astype(int)
    parents = pd.merge_asof(
        wanted, scores, on="generation", by="parent", allow_exact_matches=same_games
    )
    words = parents["when"].map(run.generations["vocabulary"])
    alike = (words == births["vocabulary"]) & (parents["exposure"] == births["exposure"])
    return pd.DataFrame(
        {
            "parent_fitness": parents["fitness"],
            "gain": (births["fitness"] - parents["fitness"]).where(alike) * run.direction,
            "same_games": alike & (parents["when"] == births["generation"]),
        }
    )


def export_phylogeny(run: Run, path: StrPath, *, tree: bool = False, replace: bool = True) -> None:
    """Write a CSV file of `id`, `ancestor_list`, `origin_time`, `destruction_time` and the scores.

    With `tree`, mates are left out, so that each founder is the root of one tree. Without
    `replace`, a file that is already there stays.
    """
    pedigree = Pedigree(run)
    links = np.transpose([pedigree.parent] if tree else [pedigree.parent, pedigree.mate])
    ids = pedigree.ids.astype(str).to_list()
    table = run.individuals.drop(columns=["parent", "mate"]).rename(
        columns={"generation": "origin_time"}
    )
    lists = [f"[{','.join(ids[row] for row in rows if row != NOBODY)}]" for rows in links.tolist()]
    table.insert(1, "ancestor_list", lists)
    table.insert(3, "destruction_time", table.pop("death"))
    for name in table.select_dtypes(exclude=["number", "bool"]).columns:
        table[name] = table[name].map(_as_text)
    with atomic_write(path, replace=replace) as file:
        table.rename(columns=_as_text).to_csv(
            file, index=False, lineterminator="\n", errors="backslashreplace"
        )


def _as_text(value: Any) -> Any:
    """A script names its own operators and attributes, and a spreadsheet would run a formula."""
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
