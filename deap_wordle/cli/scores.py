"""Scorecards as text."""

from deap_wordle.policy.scorecard import Scorecard


def scorecard_lines(card: Scorecard) -> list[str]:
    """A heading, and a table of win rates, mean guesses and games by their length."""
    how = "trained with gradients" if card.gradients else "evolution alone"
    tallies = {
        "own opener": card.own_opener,
        "random opener": card.random_opener,
        "two random guesses": card.two_random_guesses,
    }
    lengths = "".join(f"{name:>7}" for name in card.own_opener.distribution)
    lines = [
        f"{card.words:,} words, {how}",
        f"{'':18} {'win rate':>8} {'mean guesses':>12}{lengths}",
    ]
    for name, tally in tallies.items():
        mean = "-" if tally.mean_guesses is None else f"{tally.mean_guesses:.2f}"
        counts = "".join(f"{count:7}" for count in tally.distribution.values())
        lines.append(f"{name:18} {tally.win_rate:8.1%} {mean:>12}{counts}")
    return lines


def win_rates(card: Scorecard) -> str:
    """Both win rates, for the end of a line."""
    own, forced = card.own_opener.win_rate, card.random_opener.win_rate
    return f"{own:.1%} (own opener), {forced:.1%} (random opener)"
