"""A row of a game as text."""

import os
import sys

from deap_wordle.game.rules import Rules

_STYLES = {"G": "1;30;42", "Y": "1;30;43", "-": "1;37;100"}


def tile_row(guess: str, colours: str, rules: Rules) -> str:
    """The guess, as coloured tiles on a terminal, and always its colours as `G`, `Y` and `-`."""
    word = rules.upper(guess)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        tiles = zip(word, colours, strict=True)
        word = "".join(f"\x1b[{_STYLES[colour]}m {letter} \x1b[0m" for letter, colour in tiles)
    return f"{word}  {colours}"
