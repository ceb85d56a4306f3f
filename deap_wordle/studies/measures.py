"""What a study can compare: the numeric columns of its results, and how they are shown."""

from typing import NamedTuple

from deap_wordle.reports.percent import percent


class Measure(NamedTuple):
    """A measure's name in prose, and its decimal places. A share is shown in percent."""

    title: str
    digits: int
    share: bool = False

    def show(self, value: float) -> str:
        """A value as text."""
        if value != value:
            return "-"
        return percent(value) if self.share else f"{value:,.{self.digits}f}"

    def show_difference(self, value: float) -> str:
        """A difference as text, in points for a share. It never rounds to a false zero."""
        value *= 100 if self.share else 1
        if value != value:
            return "-"
        return f"{value:+,.{self.digits}f}" if round(value, self.digits) else f"{value:+.1g}"


DEFAULT_MEASURE = "win_rate"
MEASURES = {
    "win_rate": Measure("wins with the own opener", 1, share=True),
    "random_opener_win_rate": Measure("wins with a random opener", 1, share=True),
    "two_random_win_rate": Measure("wins after two random guesses", 1, share=True),
    "mean_guesses": Measure("guesses per win", 2),
    "wins_kept": Measure("wins kept at shards", 1, share=True),
    "new_word_share": Measure("guesses on new words at shards", 1, share=True),
    "tail_ratio": Measure("new tails over old at shards", 2),
    "fitness": Measure("last mean fitness", 3),
    "diversity": Measure("last diversity", 2),
    "games": Measure("games played", 0),
    "seconds": Measure("seconds", 1),
}
