"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.policy.model import Model
from deap_wordle.runs.notices import tell_user
from deap_wordle.runs.settings_file import parse_setting
from deap_wordle.wordfiles.forms import AUTO, Reading
from deap_wordle.wordfiles.wordlists import load_with_guesses
from deap_wordle.workflows.adapt import adapt, check_adaptable

#: Takes the function that does a command, whose docstring is its line in `--help`.
AddCommand = Callable[[Callable[[argparse.Namespace], Any]], argparse.ArgumentParser]

MODEL = "a model file, a run folder, 'general', or 'bundled'"
OPTIONAL_MODEL = f"{MODEL} (the default)"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}


def add_settings(
    parser: argparse.ArgumentParser, *names: str, typed: bool = False, default: str | None = None
) -> None:
    """A flag for each of these settings. It is None unless given, and text unless `typed`.

    `default` is what the help says in place of the presets' values.
    """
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
            help=_help(name, default),
        )


def _help(name: str, default: str | None) -> str:
    """What a setting is, its choices, and its defaults."""
    setting, presets = SETTINGS[name], PRESETS
    choices = ", ".join(presets if setting.choices is PRESETS else setting.choices)
    defaults = {"default": setting.usual if setting.usual is not None else getattr(Settings, name)}
    defaults |= {key: preset.settings.get(name) for key, preset in presets.items()}
    shown = "; ".join(f"{key}: {value}" for key, value in defaults.items() if value is not None)
    shown = f"default: {default}" if default else shown
    joint = ": " if setting.kind is str and not setting.metavar else ", or "
    return setting.about + (choices and joint + choices) + (shown and f" ({shown})")


def add_words(parser: argparse.ArgumentParser, about: str, default: str | None = None) -> None:
    """`--words`, and the flags that say how to read it."""
    parser.add_argument("--words", type=Path, metavar="FILE", help=about)
    add_reading(parser, default)


def add_reading(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """The flags that say how to read a list. `default` is that of its length and alphabet."""
    add_settings(parser, "column", "skip_invalid", "fold_accents", typed=True)
    add_settings(parser, "length", "alphabet", default=default)


def add_out(parser: argparse.ArgumentParser) -> None:
    """`--out`, for a new model file."""
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="a new file")


def given_reading(args: argparse.Namespace, default: str | None = None) -> Reading:
    """How the flags say to read a list. `default` is that of its length and alphabet."""
    given = {name: getattr(args, name, None) for name in ("length", "alphabet")}
    rules = {k: default if v is None else parse_setting(k, v) for k, v in given.items()}
    return Reading.of(argparse.Namespace(**vars(args) | rules))


def reading_for(model: Model, args: argparse.Namespace) -> Reading:
    """How to read a list for a model. The flags may restate its rules, but not change them."""
    reading, own = given_reading(args, AUTO), model.rules
    asked = reading.rules(own)
    if asked.length != own.length or not set(asked.alphabet) <= set(own.alphabet):
        raise InputError(
            f"the model's words are {own.word_form}, not {asked.word_form}: leave out --length "
            "and --alphabet, or give an attention model another list with adapt"
        )
    return reading.under(asked)


def adapted(model: Model, args: argparse.Namespace) -> Model:
    """An attention model, on the lists and under the rules that the flags give."""
    check_adaptable(model)
    reading = given_reading(args, AUTO)
    (words, rules), guesses = load_with_guesses(args.words, args.guesses, reading, tell_user)
    rules = replace(rules, turns=model.rules.turns if args.turns is None else args.turns)
    return adapt(model, words, guesses=guesses, rules=rules)


def with_given_turns(model: Model, args: argparse.Namespace) -> Model:
    """The model, for games of `--turns` guesses."""
    return model if args.turns is None else model.with_turns(args.turns)
