"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deap_wordle.evolution.presets import PRESETS
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.runs.notices import tell_user
from deap_wordle.workflows.words import load_words

#: Takes the function that does a command, whose docstring is its line in `--help`.
AddCommand = Callable[[Callable[[argparse.Namespace], Any]], argparse.ArgumentParser]

MODEL = "a model file, a run folder, or 'bundled'"
OPTIONAL_MODEL = f"{MODEL} (the default)"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}


def add_settings(parser: argparse.ArgumentParser, *names: str, typed: bool = False) -> None:
    """A flag for each of these settings. It is None unless given, and text unless `typed`."""
    for name in names:
        setting = SETTINGS[name]
        flags = [f"--{one.replace('_', '-')}" for one in (setting.alias, name) if one]
        if setting.kind is bool:
            parser.add_argument(*flags, action="store_true", default=None, help=setting.about)
            continue
        parser.add_argument(
            *flags,
            dest=name,
            type=setting.kind if typed else str,
            metavar=setting.metavar or _METAVARS[setting.kind],
            help=_help(name),
        )


def _help(name: str) -> str:
    """What a setting is, its choices, and its defaults."""
    setting, presets = SETTINGS[name], {k: v for k, v in PRESETS.items() if v.listed}
    choices = ", ".join(presets if setting.choices is PRESETS else setting.choices)
    defaults = {"default": setting.usual if setting.usual is not None else getattr(Settings, name)}
    defaults |= {key: preset.settings.get(name) for key, preset in presets.items()}
    shown = "; ".join(f"{key}: {value}" for key, value in defaults.items() if value is not None)
    joint = ": " if setting.kind is str else ", or "
    return setting.about + (choices and joint + choices) + (shown and f" ({shown})")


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
