"""The command line's arguments."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from deap_wordle.cli import launching, models, playing, reporting, studies, training, wordlists
from deap_wordle.version import __version__

_LISTS = {"teach": ("new", str), "report": ("folders", Path), "evaluate": ("models", Path)}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {' '.join(message.splitlines())} (see --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """The parsed command line. A mistake in it exits with status 2."""
    parser = build_parser()
    args, rest = parser.parse_known_args(argv)
    # argparse fills a list only from one unbroken stretch, but people put flags anywhere.
    listed = _LISTS.get(args.command)
    if listed and hasattr(args, listed[0]) and not any(word.startswith("-") for word in rest):
        getattr(args, listed[0]).extend(map(listed[1], rest))
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args


def build_parser() -> argparse.ArgumentParser:
    """The parser. Each subcommand sets `run` to the function that does it."""
    # Abbreviations are off: a flag added later would break a script that relied on one.
    parser = _Parser(
        prog="deap-wordle",
        description="Breed neural networks that play Wordle.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"deap-wordle {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], Any]) -> argparse.ArgumentParser:
        about = run.__doc__
        sub = subparsers.add_parser(run.__name__, help=about, description=about, allow_abbrev=False)
        sub.set_defaults(run=run)
        return sub

    for family in training, studies, models, playing, reporting, wordlists, launching:
        family.add_commands(command)
    return parser
