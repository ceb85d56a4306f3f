"""Scorecards as text."""

from collections.abc import Sequence

from deap_wordle.game.baselines import SOLVERS
from deap_wordle.policy.scorecard import STARTS, Scorecard, Tally
from deap_wordle.reports.percent import percent
from deap_wordle.workflows.evaluate import Evaluation

_CONTROL = "control: a random legal word"


def scorecard_lines(card: Scorecard) -> list[str]:
    """A heading, and a table of win rates, mean guesses and games by their length."""
    how = "trained with gradients" if card.gradients else "evolution alone, on any designed prior"
    extra = f" and {card.guess_only:,} guess-only" if card.guess_only else ""
    lengths = "".join(f"{name:>7}" for name in card.own_opener.distribution)
    lines = [
        f"{card.words:,} words{extra}, {'hard mode, ' if card.hard else ''}{how}",
        f"{'':18} {'win rate':>8} {'mean guesses':>12}{lengths}",
        *_tally_lines(card.tallies),
    ]
    for player, tallies in _other_players(card).items():
        lines += [player, *_tally_lines(tallies)]
    return lines


def win_rates(card: Scorecard, share: float = 1) -> str:
    """Both win rates, times `share`, for the end of a line. In hard mode, the control's follow."""

    def both(tallies: dict[str, Tally]) -> str:
        return ", ".join(
            f"{percent(share * tallies[start].win_rate)} ({_spaced(start)})" for start in STARTS[:2]
        )

    control = f"; {_CONTROL} wins {both(card.control)}" if card.control else ""
    return both(card.tallies) + control


def evaluation_lines(evaluation: Evaluation, *, listed: bool) -> list[str]:
    """One model's scorecard and, if it played a `listed` set of answers, its wins over them all."""
    card, unknown = evaluation
    lines = scorecard_lines(card)
    if listed:
        whole = f"Wins over the whole list of {evaluation.listed:,}, unknown words counted as lost"
        lines += ["", f"{whole}: {win_rates(card, evaluation.known_share)}"]
    if unknown:
        lines += ["", f"Not played, because the model does not know them: {', '.join(unknown)}"]
    return lines


def comparison_lines(evaluations: Sequence[tuple[str, Evaluation]], *, listed: bool) -> list[str]:
    """A table with a row for each named model, and for each control or solver beside it."""
    starts = [_spaced(start) for start in STARTS]
    whole = ["whole list"] * listed
    rows = [["model", "words", starts[0], "mean guesses", *starts[1:], *whole, "gradients"]]
    for name, evaluation in evaluations:
        card = evaluation.card
        players = [(name, card.tallies, "yes" if card.gradients else "no")]
        players += [
            (f"  {player}", tallies, "-") for player, tallies in _other_players(card).items()
        ]
        for player, tallies, gradients in players:
            own = tallies[STARTS[0]]
            first, *forced = (percent(tally.win_rate) for tally in tallies.values())
            whole = [percent(own.win_rate * evaluation.known_share)] * listed
            rows.append([player, f"{card.words:,}", first, _mean(own), *forced, *whole, gradients])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]


def _other_players(card: Scorecard) -> dict[str, dict[str, Tally]]:
    """The tallies of those that use no network, by their label."""
    players = {_CONTROL: card.control} if card.control else {}
    for name, tallies in (card.baselines or {}).items():
        is_sampled = any(sum(one.distribution.values()) < card.words for one in tallies.values())
        players[f"solver: {SOLVERS[name].label}{', on a sample of games' * is_sampled}"] = tallies
    return players


def _tally_lines(tallies: dict[str, Tally]) -> list[str]:
    return [
        f"{_spaced(start):18} {percent(tally.win_rate):>8} {_mean(tally):>12}"
        + "".join(f"{count:7}" for count in tally.distribution.values())
        for start, tally in tallies.items()
    ]


def _mean(tally: Tally) -> str:
    return "-" if tally.mean_guesses is None else f"{tally.mean_guesses:.2f}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
