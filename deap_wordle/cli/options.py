"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from deap_wordle.runs.recorder import tell_user
from deap_wordle.runs.settings import Settings
from deap_wordle.workflows.words import load_words

#: Takes the function that does a command, whose docstring is its line in `--help`.
AddCommand = Callable[[Callable[[argparse.Namespace], Any]], argparse.ArgumentParser]

MODEL = "a model file, a run folder, or 'bundled'"
OPTIONAL_MODEL = f"{MODEL} (the default)"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}


def add_settings(parser: argparse.ArgumentParser, *names: str, typed: bool = False) -> None:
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


def add_words(parser: argparse.ArgumentParser, about: str) -> None:
    """`--words`, and the flags that say how to read it."""
    parser.add_argument("--words", type=Path, metavar="FILE", help=about)
    add_settings(parser, "column", "skip_invalid", typed=True)


def add_out(parser: argparse.ArgumentParser) -> None:
    """`--out`, for a new model file."""
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="a new file")


def given_words(args: argparse.Namespace) -> list[str]:
    """The list that `--words` names."""
    return load_words(args.words, args.column, bool(args.skip_invalid), tell_user)
