"""What a study can compare: the numeric columns of its results, and how they are shown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.reports.text import percent

if TYPE_CHECKING:
    from deap_wordle.reports.loading import Run

#: A column of a study's results, or a user's own function from a run to a number.
OneMeasure = str | Callable[["Run"], float | None]
Measures = OneMeasure | Sequence[OneMeasure] | Mapping[str, OneMeasure]


class Measure(NamedTuple):
    """A measure's name in prose, and its decimal places. A share is shown in percent."""

    title: str
    digits: int | None = None  # None gives four significant ones
    share: bool = False
    infinite: str = "inf"

    def show(self, value: float) -> str:
        """A value as text."""
        if value != value or value == inf:
            return self.infinite if value == inf else "-"
        return percent(value) if self.share else f"{value:{self._form(value)}}"

    def show_difference(self, value: float) -> str:
        """A difference as text, in points for a share. It never rounds to a false zero."""
        value *= 100 if self.share else 1
        if not abs(value) < inf:
            return "-"
        text = f"{value:+{self._form(value)}}"
        return text if text.strip("+-0.") else f"{value:+.1g}"

    def _form(self, value: float) -> str:
        if self.digits is None and abs(value) < 1000:
            return ".4g"
        return f",.{self.digits or 0}f"


DEFAULT_MEASURE = "win_rate"
MEASURES = {
    "win_rate": Measure("wins with the own opener", 1, share=True),
    "random_opener_win_rate": Measure("wins with a random opener", 1, share=True),
    "mean_guesses": Measure("guesses per win", 2),
    "games": Measure("games played", 0),
    "seconds": Measure("seconds", 1),
    "cpu_seconds": Measure("processor seconds", 1),
    "two_random_win_rate": Measure("wins after two random guesses", 1, share=True),
    "wins_kept": Measure("wins kept at shards", 1, share=True),
    "new_word_share": Measure("guesses on new words at shards", 1, share=True),
    "tail_ratio": Measure("new tails over old at shards", 2),
    "fitness": Measure("last mean fitness", 3),
    "diversity": Measure("last diversity", 2),
    "probes": Measure("probes at the last test", 1, share=True),
}
TARGET_MEASURES = {
    "games_to_target": Measure("games to the target", 0, infinite="never"),
    "seconds_to_target": Measure("processor seconds to the target", 1, infinite="never"),
}
#: What a champion is scored by on each further list.
SCORES = ("win_rate", "random_opener_win_rate", "mean_guesses")
HOLDOUT = "holdout"  # the name of the list of held-out answers
#: The columns of the results that are no measures.
OTHER_COLUMNS = ("words", "known_words", "gradients", "random_legal_win_rate")


def score_column(score: str, word_list: str) -> str:
    """The measure that is one of `SCORES` on a further list."""
    return f"{HOLDOUT}_{score}" if word_list == HOLDOUT else f"{score}.{word_list}"


def built_in_measures(target: float | None, word_lists: Iterable[str]) -> dict[str, Measure]:
    """The measures of a study that has this target, and scores on these further lists."""
    measures = MEASURES | (TARGET_MEASURES if target is not None else {})
    for name in word_lists:
        for score in SCORES:
            title = f"{MEASURES[score].title} on {'held-out words' if name == HOLDOUT else name}"
            measures[score_column(score, name)] = MEASURES[score]._replace(title=title)
    return measures


def name_measures(measures: Any) -> dict[str, OneMeasure]:
    """One measure, a list of them or a dict, by name. A function goes by its own."""
    if isinstance(measures, Mapping) and measures:
        for name, measure in measures.items():
            if not (isinstance(name, str) and name.isprintable() and name and callable(measure)):
                raise InputError("a dict of measures goes from names to functions of a run")
        return dict(measures)
    named: dict[str, OneMeasure] = {}
    for one in measures if isinstance(measures, list | tuple) and measures else [measures]:
        if not (isinstance(one, str) or callable(one)):
            raise InputError(f"a measure must be a name or a function of a run, not {one!r}")
        name = stem = getattr(getattr(one, "func", one), "__name__", None) or (
            one if isinstance(one, str) else type(one).__name__
        )
        number = 1
        while named.setdefault(name, one) != one:  # two lambdas, say
            name = f"{stem} {(number := number + 1)}"
    return named


def check_measure(name: str, known: Iterable[str]) -> None:
    """Raise an error, which says what the study lacks, unless `name` is among the `known`."""
    if name not in (known := list(known)):
        needs = "target" if name in TARGET_MEASURES else HOLDOUT if HOLDOUT in name else ""
        needs = needs or ("test_words" if name.partition(".")[0] in SCORES else "")
        advice = f"; that one needs the study's {needs}" * bool(needs)
        raise InputError(f"a measure must be one of {', '.join(known)}, not {name!r}{advice}")


def own_value(name: str, function: Callable[["Run"], Any], run: "Run") -> float:
    """What a user's measure gives for a run. None is a missing value."""
    value = function(run)
    if value is None or repr(value) == "<NA>":
        return float("nan")
    if isinstance(value, str) or getattr(value, "ndim", False) or not hasattr(value, "__float__"):
        kind = type(value).__name__
        raise InputError(f"the measure {name} must give one number or None, not a {kind}")
    return float(value)
