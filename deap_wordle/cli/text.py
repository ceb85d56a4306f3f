"""Scorecards and games as text."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence

from deap_wordle.game.baselines import SOLVERS
from deap_wordle.game.rules import Rules
from deap_wordle.policy.scorecard import Scorecard, Tallies
from deap_wordle.reports.text import percent

_CONTROL = "control: a random legal word"
_STYLES = {"G": "1;30;42", "Y": "1;30;43", "-": "1;37;100", " ": "0"}

#: A guess's colours on each board, and None on one that was solved earlier.
Colours = tuple[str | None, ...]


def scorecard_text(card: Scorecard) -> str:
    """A heading, and a table of win rates, mean guesses and games by their length.

    The players that use no network follow the model, each under its label.
    """
    how = "trained with gradients" if card.gradients else "evolution alone, on any designed prior"
    extra = f" and {card.guess_only:,} guess-only" if card.guess_only else ""
    lines = [
        f"{_game(card)}, {card.words:,} words{extra}, {how}",
        _line("", "win rate", "mean guesses", card.own_opener.distribution),
        *_tally_lines(card.tallies),
    ]
    if card.control:
        lines += [_CONTROL, *_tally_lines(card.control)]
    for name, tallies in (card.baselines or {}).items():
        is_sampled = any(sum(one.distribution.values()) < card.words for one in tallies.values())
        sample = ", on a sample of games" if is_sampled else ""
        lines += [f"solver: {SOLVERS[name].label}{sample}", *_tally_lines(tallies)]
    return "\n".join([*lines, *card.notes])


def _tally_lines(tallies: Tallies) -> Iterator[str]:
    for start, tally in tallies.items():
        mean = f"{tally.mean_guesses:.2f}" if tally.mean_guesses else "-"
        counts = tally.distribution.values()
        yield _line(start.replace("_", " "), percent(tally.win_rate), mean, counts)


def _line(start: str, wins: str, mean: str, counts: Iterable[object]) -> str:
    return f"{start:18} {wins:>8} {mean:>12}" + "".join(f"{count:>6}" for count in counts)


def win_rates(card: Scorecard, share: float = 1) -> str:
    """Both win rates, times `share`, for the end of a line. In hard mode, the control's follow."""

    def both(tallies: Tallies) -> str:
        own, forced, _ = (percent(share * tally.win_rate) for tally in tallies.values())
        return f"{own} (own opener), {forced} (random opener)"

    control = f"; {_CONTROL} wins {both(card.control)}" if card.control else ""
    return f"{both(card.tallies)} in {_game(card)}{control}"


def _game(card: Scorecard) -> str:
    return f"{card.game} (hard mode)" if card.hard else card.game


def row_text(guess: str, colours: Colours, rules: Rules) -> str:
    """A guess, then its colours on each board as `G`, `Y` and `-`. A terminal shows them too."""
    word = rules.upper(guess)
    boards = [board or " " * rules.length for board in colours]
    if sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb":
        if rules.boards == 1 and rules.marking != "counts":  # each letter has one colour
            word = _painted([f" {letter} " for letter in word], boards[0])
        else:
            boards = [_painted(board, board) for board in boards]
    return "  ".join([word, *boards])


def _painted(tiles: Sequence[str], colours: str) -> str:
    pairs = zip(tiles, colours, strict=True)
    return "".join(f"\x1b[{_STYLES[colour]}m{tile}\x1b[0m" for tile, colour in pairs)
