"""What a study can compare: the numeric columns of its results, and how they are shown."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import count
from math import inf, isfinite, isnan
from typing import Any, NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.reports.text import percent

#: A column of a study's results, or a user's own function from a `Run` to a number.
OneMeasure = str | Callable[[Any], float | None]
Measures = OneMeasure | Iterable[OneMeasure] | Mapping[str, OneMeasure]


class Measure(NamedTuple):
    """A measure's name in prose, its format, and its name above a column."""

    title: str
    form: str = ",.5g"
    heading: str = ""

    @property
    def is_share(self) -> bool:
        """Whether it is shown in percent."""
        return self.form == "%"

    def show(self, value: float) -> str:
        """A value as text."""
        if isnan(value):
            return "-"
        if value == inf:
            return "never"
        return percent(value) if self.is_share else format(value, self.form)

    def show_difference(self, value: float) -> str:
        """A difference as text, in points for a share. It never rounds to a false zero."""
        if not isfinite(value):
            return "-"
        size = round(abs(value), 12) * (100 if self.is_share else 1)
        text = f"{size:.1f}" if self.is_share else self.show(size)
        return ("-" if value < 0 else "+") + (text if text.strip("0.") else f"{size:.1g}")


_COUNT = ",.0f"
MEASURES = {
    "win_rate": Measure("wins with the own opener", "%", "own opener"),
    "random_opener_win_rate": Measure("wins with a random opener", "%", "random opener"),
    "mean_guesses": Measure("guesses per win", ".2f", "guesses"),
    "games": Measure("games played", _COUNT, "games"),
    "seconds": Measure("seconds", ",.1f"),
    "cpu_seconds": Measure("processor seconds", ",.1f"),
    "two_random_win_rate": Measure("wins after two random guesses", "%"),
    "wins_kept": Measure("wins kept at shards", "%", "wins kept"),
    "new_word_share": Measure("guesses on new words at shards", "%"),
    "tail_ratio": Measure("new tails over old at shards", ".2f"),
    "fitness": Measure("last mean fitness", ".3f"),
    "diversity": Measure("last diversity", ".2f"),
    "probes": Measure("probes at the last test", "%"),
}
TARGET_MEASURES = {
    "games_to_target": Measure("games to the target", _COUNT, "games"),
    "seconds_to_target": Measure("processor seconds to the target", ",.1f", "processor seconds"),
}
#: What a champion is scored by on any list.
SCORES = ("win_rate", "random_opener_win_rate", "mean_guesses")
#: What is known of each further list.
LIST_MEASURES = dict(
    {name: MEASURES[name] for name in SCORES},
    words=Measure("words", _COUNT, "words"),
    trained_words=Measure("words met in training", _COUNT, "trained on"),
)
HOLDOUT = "holdout"  # the name of the list of held-out answers
#: The columns of the results that are no measures, before the measures and after them.
FIRST_COLUMNS = ("arm", "seed", "path", "game")
LAST_COLUMNS = ("words", "known_words", "gradients", "random_legal_win_rate")


def list_column(score: str, word_list: str) -> str:
    """The name that a score has on a further list, or with no name on the run's own."""
    if not word_list:
        return score
    return f"{HOLDOUT}_{score}" if word_list == HOLDOUT else f"{score}.{word_list}"


def built_in_measures(target: float | None, word_lists: Iterable[str]) -> dict[str, Measure]:
    """The measures of a study that has this target, and scores on these further lists."""
    measures = MEASURES | (TARGET_MEASURES if target else {})
    for name in word_lists:
        for score, measure in LIST_MEASURES.items():
            measures[list_column(score, name)] = measure._replace(
                title=f"{measure.title} on {name}"
            )
    return measures


def name_measures(measures: Any) -> dict[str, OneMeasure]:
    """One measure, a list of them or a dict, by name. A function goes by its own."""
    if isinstance(measures, Mapping) and measures:
        return {str(name): one for name, one in measures.items()}
    named: dict[str, OneMeasure] = {}
    for one in measures if isinstance(measures, list | tuple) and measures else [measures]:
        stem = getattr(getattr(one, "func", one), "__name__", type(one).__name__)
        names = numbered(stem if callable(one) else str(one), " ")  # for two lambdas, say
        named[next(name for name in names if named.get(name, one) == one)] = one
    return named


def numbered(stem: str, between: str) -> Iterator[str]:
    """Names to try in turn: the stem, then the stem and 2, and so on."""
    yield stem
    for number in count(2):
        yield f"{stem}{between}{number}"


def check_measure(name: str, known: Collection[str]) -> None:
    """Raise an error, which says what the study lacks, unless `name` is among the `known`."""
    if name not in known:
        raise InputError(
            f"a measure must be one of {', '.join(known)}, not {name!r}; "
            "others need the study's target, holdout or test_words"
        )
