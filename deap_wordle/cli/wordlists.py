"""The commands that show a word list."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand, add_settings, given_words


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(words)
    sub.add_argument("words", type=Path, metavar="FILE")
    add_settings(sub, "column", "skip_invalid", typed=True)


def words(args: Namespace) -> None:
    """print a word list as it is read"""
    print(*given_words(args), sep="\n")
