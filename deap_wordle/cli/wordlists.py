"""The commands that show a word list."""

import io
import sys
from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand, add_reading, given_reading
from deap_wordle.runs.notices import tell_user
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.wordfiles.wordlists import load_words


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(words)
    sub.add_argument(
        "words", nargs="?", type=Path, metavar="FILE", help="(default: a bundled list)"
    )
    add_reading(sub)


def words(args: Namespace) -> None:
    """print a word list as it is read"""
    listed, rules = load_words(args.words, reading := given_reading(args), tell_user)
    if AUTO in (reading.length, reading.alphabet):
        tell_user(f"Its words are {rules.word_form}.")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, so that it reads back
    print(*listed, sep="\n")
