"""A study in words and rounded tables, for the terminal, the page and a paper alike."""

from collections.abc import Iterable, Iterator
from math import inf, isnan
from textwrap import fill
from typing import Any, NamedTuple

import pandas as pd

from deap_wordle.disk import StrPath
from deap_wordle.studies.intervals import UNCLEAR
from deap_wordle.studies.measures import (
    LIST_MEASURES,
    SCORES,
    TARGET_MEASURES,
    Measures,
    list_column,
)
from deap_wordle.studies.results import StudyResults


class Section(NamedTuple):
    """A table of text with a row for each arm, and what follows from it."""

    title: str
    table: pd.DataFrame
    sentences: list[str]


class Study(StudyResults):
    """What a study had finished when `load_study` read it. Printing it gives the summary."""

    def __str__(self) -> str:
        lines = []
        for title, table, sentences in *self.median_tables(), *self.verdict_tables():
            lines += [title, table.to_string(), *(fill(one, 100) for one in sentences), ""]
        notes = self.method, *(f"Warning: {warning}" for warning in self.warnings)
        return "\n".join(lines + [fill(note, 100) for note in notes])

    def table(
        self, measures: Measures | None = None, *, control: str | None = None
    ) -> pd.DataFrame:
        """`compare`, by default on the study's own measures, as rounded text for a paper.

        It has a row for each measure and arm, and suits pandas' `to_latex` and `to_markdown`.
        Shares are in percent, with no sign that LaTeX would read.
        """
        rows = []
        for one in self.compare(measures or self.measures, control=control).to_dict("records"):
            name = one["measure"]
            arm = one["arm"]
            measure = self.shown(name)
            forced = name.replace("win_rate", SCORES[1])
            row = {"arm": arm, "measure": measure.title + " (percent)" * measure.is_share}
            row |= {"game": self.games.get(arm), **self._cells(one)}
            if one["censored"]:
                row["mean"] += f" ({one['runs'] - one['censored']} of {one['runs']} reached)"
            if forced != name and forced in self.results:
                row["random opener"] = measure.show(self.by_seed(forced)[arm].mean())
            rows.append(row)
        return pd.DataFrame(rows).set_index("arm").fillna("").replace("%$", "", regex=True)

    def median_tables(self) -> Iterator[Section]:
        """Each arm's medians: on its own list, on each further one, and to the target."""
        yield self._medians("over seeds", [*SCORES, "wins_kept", "games", "seconds"])
        for name in self.word_lists:
            columns = [list_column(score, name) for score in LIST_MEASURES]
            yield self._medians(f"on the list {name}", columns)
        if self.target:
            section = self._medians(f"to win {100 * self.target:g}% of the test", TARGET_MEASURES)
            section.table["reached"] = self.by_seed("games_to_target").lt(inf).sum()
            yield section

    def verdict_tables(self) -> Iterator[Section]:
        """For each of the study's measures, how each arm differs from the control."""
        for name, compared in self.comparisons.query("verdict != 'control'").groupby(
            "measure", sort=False
        ):
            rows = compared.to_dict("records")
            table = pd.DataFrame(map(self._cells, rows), self.arms[1:])
            title = f"Differences in {self.shown(str(name)).title}, in {self.game}"
            yield Section(title, table, list(map(self._sentence, rows)))

    @property
    def method(self) -> str:
        """How many comparisons were made, and what their intervals mean."""
        return (
            f"Comparisons made: {self.comparisons['comparisons'].max()}. Means and differences are "
            "over paired seeds. Intervals are Student's t, widened to hold all together at 95% on "
            "data that are not normal."
        )

    @property
    def warnings(self) -> list[str]:
        """What makes the comparison unfair or incomplete, as sentences."""
        return list(self._warnings())

    def _medians(self, title: str, names: Iterable[str]) -> Section:
        """A measure that no run has, since it means nothing in their game, is left out."""
        table = self.by_seed("win_rate").count().to_frame("runs").rename_axis(None)
        if self.games.nunique() > 1:
            table["game"] = self.games
        for name in self.medians[list(names)].dropna(axis=1, how="all").columns:
            table[self.shown(name).heading or name] = self.medians[name].map(self.shown(name).show)
        return Section(f"Medians {title}, in {self.game}", table, [])

    def _cells(self, one: dict[Any, Any]) -> dict[str, str]:
        """A row of `compare` as text: the two means, and all that follows from them."""
        measure = self.shown(one["measure"])
        low, high = map(measure.show_difference, (one["difference_low"], one["difference_high"]))
        return {
            "mean": measure.show(one["mean"]),
            "control's mean": measure.show(one["control_mean"]),
            "difference": measure.show_difference(one["difference"]),
            "interval": "-" if low == "-" else f"{low} to {high}",
            "verdict": one["verdict"],
        }

    def _sentence(self, one: dict[Any, Any]) -> str:
        measure = self.shown(one["measure"])
        cells = self._cells(one)
        control = f"{self.arms[0]} in {measure.title}"
        end = " points" * measure.is_share
        if not isnan(one["horizon"]):
            end += f", with each run counted up to {measure.show(one['horizon'])}"
        if one["verdict"] != UNCLEAR:
            gap = cells["difference"][1:]
            return f"{one['arm']} is {one['verdict']} than {control}, by {gap}{end}."
        why = one["reason"] or f"the difference may be anywhere from {cells['interval']}{end}"
        return f"These seeds cannot tell {one['arm']} from {control}: {why}."

    def _warnings(self) -> Iterator[str]:
        by_arm = self.results.groupby("arm", sort=False)
        counts = by_arm["games"].mean()
        if counts.max() > 1.01 * counts.min():
            yield f"The arms played different numbers of games: {_each(counts)}."
        for name in self.word_lists:
            counts = by_arm[list_column("trained_words", name)].max()
            if counts.any():
                yield f"Some words of the list {name} were trained on: {_each(counts)}."
        for arm, runs in by_arm:
            known, listed, chance = runs[["known_words", "words", "random_legal_win_rate"]].min()
            if known < listed:
                yield (
                    f"{arm!s} ended knowing as few as {known:,.0f} of its {listed:,.0f} answers. "
                    "The rest were injected for the test."
                )
            if not isnan(chance):
                yield f"{arm!s} plays in hard mode, where random legal words win {chance:.1%}."
            if runs["gradients"].any():
                yield f"{arm!s} was trained with gradients."
        for arm, failed in self.failures.groupby("arm", sort=False):
            seeds = ", ".join(map(str, failed["seed"]))
            yield f"{arm!s} failed on seed {seeds}: {failed['error'].iloc[0]}"
        if self.waiting:
            yield f"{self.waiting} of the runs have not finished, and are left out."
        if self.outdated:
            yield f"Other code of deap-wordle than today's made {self.outdated} of the runs."


def load_study(folder: StrPath, *, network: Any = None, marking: Any = None) -> Study:
    """Read a study's finished runs. The study may still be going on.

    :param network: a user's own, or a dict of them by arm. Only champions that are to play need it.
    :param marking: likewise, a user's own marking.
    """
    return Study(folder, network, marking)


def _each(counts: "pd.Series[float]") -> str:
    return ", ".join(f"{arm} ({count:,.0f})" for arm, count in counts.dropna().items())
