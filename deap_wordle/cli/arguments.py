"""The command line's arguments."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from deap_wordle.cli import commands
from deap_wordle.operators.inject import INJECTIONS
from deap_wordle.operators.polish import DEFAULT_STEPS
from deap_wordle.runs.settings import Settings
from deap_wordle.version import __version__

_MODEL = "a model file, a run folder, or 'bundled'"
_OPTIONAL_MODEL = f"{_MODEL} (the default)"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {' '.join(message.splitlines())} (see --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """The parsed command line. A mistake in it exits with status 2."""
    parser = build_parser()
    args, rest = parser.parse_known_args(argv)
    # argparse fills a list only from one unbroken stretch, but people put flags anywhere.
    listed = {"teach": ("new", str), "report": ("folders", Path)}.get(args.command)
    if listed and not any(word.startswith("-") for word in rest):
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

    sub = command(commands.train)
    _add_settings(sub, *(setting.name for setting in fields(Settings)))
    sub.add_argument("--config", type=Path, metavar="FILE", help="a TOML file; flags override it")

    sub = command(commands.resume)
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--generations", type=int, metavar="TOTAL", help="extend the run to this")
    _add_settings(sub, "workers", "hosts", typed=True)

    sub = command(commands.evaluate)
    sub.add_argument("model", nargs="?", type=Path, metavar="MODEL", help=_OPTIONAL_MODEL)
    _add_words(sub, "the answers to play (default: the model's own words)")
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the random openers")
    sub.add_argument("--json", action="store_true", help="print JSON")

    sub = command(commands.report)
    sub.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, metavar="FILE", help="where to write the page")

    sub = command(commands.export)
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new CSV file")
    sub.add_argument("--tree", action="store_true", help="keep first parents only")

    sub = command(commands.play)
    sub.add_argument("answer", metavar="ANSWER")
    sub.add_argument("--model", type=Path, help=_OPTIONAL_MODEL)
    sub.add_argument("--opener", metavar="WORD", help="force the first guess")
    sub.add_argument(
        "--runners-up",
        type=int,
        nargs="?",
        const=3,
        default=0,
        metavar="N",
        help="show the next best words at each turn (3 if N is left out)",
    )

    sub = command(commands.assist)
    sub.add_argument("--model", type=Path, help=_OPTIONAL_MODEL)

    sub = command(commands.teach)
    sub.add_argument("model", type=Path, metavar="MODEL", help=_MODEL)
    sub.add_argument("new", nargs="*", metavar="WORD")
    _add_words(sub, "a list of words to add")
    sub.add_argument(
        "--injection", type=str.lower, choices=INJECTIONS, help="(default: the model's)"
    )
    _add_out(sub)

    sub = command(commands.polish)
    sub.add_argument("model", type=Path, metavar="MODEL", help=_MODEL)
    sub.add_argument(
        "--steps", type=int, default=DEFAULT_STEPS, metavar="N", help="(default: %(default)s)"
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the training games")
    _add_out(sub)

    sub = command(commands.words)
    sub.add_argument("words", type=Path, metavar="FILE")
    _add_settings(sub, "column", "skip_invalid", typed=True)

    sub = command(commands.launch)
    sub.add_argument("-n", "--workers", type=int, metavar="N", help="processes that compute")
    _add_settings(sub, "hosts", typed=True)
    sub.add_argument("script", type=Path, metavar="SCRIPT")
    sub.add_argument("args", nargs=argparse.REMAINDER, metavar="ARG")
    return parser


def _add_settings(parser: argparse.ArgumentParser, *names: str, typed: bool = False) -> None:
    """A flag for each of these settings. It is None unless given, and text unless `typed`."""
    for setting in fields(Settings):
        if setting.name not in names:
            continue
        kind, about = setting.metadata["kind"], setting.metadata["about"]
        flag = "--" + setting.name.replace("_", "-")
        if kind is bool:
            parser.add_argument(flag, action="store_true", default=None, help=about)
            continue
        about += "" if setting.default is None else f" (default: {setting.default})"
        metavar = "DIR" if setting.name == "out" else _METAVARS[kind]
        parser.add_argument(flag, type=kind if typed else str, metavar=metavar, help=about)


def _add_words(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--words", type=Path, metavar="FILE", help=about)
    _add_settings(parser, "column", "skip_invalid", typed=True)


def _add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="a new file")
