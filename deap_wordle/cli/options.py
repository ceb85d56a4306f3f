"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from deap_wordle.evolution.presets import PRESETS
from deap_wordle.runs.notices import tell_user
from deap_wordle.runs.settings import ALIASES, Settings
from deap_wordle.workflows.words import load_words

#: Takes the function that does a command, whose docstring is its line in `--help`.
AddCommand = Callable[[Callable[[argparse.Namespace], Any]], argparse.ArgumentParser]

MODEL = "a model file, a run folder, or 'bundled'"
OPTIONAL_MODEL = f"{MODEL} (the default)"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}
_OWN_METAVARS = {"out": "DIR", "from_model": "MODEL", "order": "ORDER", "label": "TEXT"}
_SHOWN_PRESETS = ("tuned", "symmetric", "classic")


def add_settings(parser: argparse.ArgumentParser, *names: str, typed: bool = False) -> None:
    """A flag for each of these settings. It is None unless given, and text unless `typed`."""
    for setting in fields(Settings):
        if setting.name not in names:
            continue
        kind, about = setting.metadata["kind"], setting.metadata["about"]
        flag = "--" + setting.name.replace("_", "-")
        others = [f"--{other}" for other, name in ALIASES.items() if name == setting.name]
        if kind is bool:
            parser.add_argument(flag, action="store_true", default=None, help=about)
            continue
        parser.add_argument(
            *others,
            flag,
            dest=setting.name,
            type=kind if typed else str,
            metavar=_OWN_METAVARS.get(setting.name, _METAVARS[kind]),
            help=about + _default(setting.name, setting.default),
        )


def _default(name: str, default: Any) -> str:
    if default is not None:
        return f" (default: {default})"
    values = {preset: getattr(PRESETS[preset], name, None) for preset in _SHOWN_PRESETS}
    shown = [f"{preset}: {value}" for preset, value in values.items() if value is not None]
    return f" ({', '.join(shown)})" if shown else ""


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
