"""The command line's arguments. Most flags are settings, and mean the same in every command."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from deap_wordle.cli import models, runs
from deap_wordle.cli.assist import assist
from deap_wordle.evolution.presets import PRESETS
from deap_wordle.evolution.settings import SETTINGS
from deap_wordle.networks.published.polish import DEFAULT_STEPS
from deap_wordle.typing import Function
from deap_wordle.version import __version__

_MODEL = "a model file, a run folder, 'general', or 'bundled'"
_DEFAULT_MODEL = f"{_MODEL} (default: bundled, or general for what that cannot play)"
_ADDED = "allowed guesses; those new to the model are added as guess-only words"
_METAVARS = {int: "N", float: "X", Path: "FILE", str: "NAME", dict: "TABLE"}
_READING = "column", "charset", "skip_invalid", "fold_accents", "length", "alphabet"
_GAME = "game", "boards", "turns", *_READING


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A flag added later would break a script that relied on an abbreviation.
        super().__init__(**options, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {' '.join(message.splitlines())} (see --help)\n")


class _SettingFlag(argparse.Action):
    """Keeps a setting's text in the dict `flags`. A second file would silently drop the first."""

    def __call__(self, parser: Any, args: Any, text: Any, flag: Any = None) -> None:
        if SETTINGS[self.dest].kind is Path and args.flags.get(self.dest, text) != text:
            parser.error(
                f"{flag} takes one value, and got {args.flags[self.dest]} and {text}; "
                "for word lists, `deap-wordle words A B > FILE` joins them"
            )
        args.flags = args.flags | {self.dest: self.const or text}


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """The parsed command line. A mistake in it exits with status 2.

    `run` is the command's function, `flags` holds the settings, and `names` any list of arguments.
    """
    parser = _build_parser()
    args, rest = parser.parse_known_args(argv)
    # argparse fills a list only from one unbroken stretch, but people put flags anywhere.
    if "names" in args and not any(word.startswith("-") for word in rest):
        args.names += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args


def _build_parser() -> _Parser:
    parser = _Parser(prog="deap-wordle", description="Breed neural networks that play Wordle.")
    parser.add_argument("--version", action="version", version=f"deap-wordle {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(run: Any, *settings: str, **helps: str) -> Function:
        """Declare a command and its settings. Returns what adds its other arguments."""
        sub = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run, flags={}, config=None)
        for name in *helps, *settings:
            about = helps.get(name) or _help(name, with_defaults=run is runs.train)
            _add_setting(sub, name, about)
        return sub.add_argument

    new_file = {"type": Path, "required": True, "metavar": "FILE", "help": "a new file"}
    model = {"type": Path, "metavar": "MODEL", "help": _MODEL}

    add = command(runs.train, *SETTINGS)
    add("--config", type=Path, metavar="FILE", help="a TOML file; flags override it")

    add = command(runs.resume, "workers", "hosts", generations="extend the run to this total")
    add("folder", type=Path, metavar="DIR")

    add = command(runs.study, *_GAME, "workers", "hosts", words="a word list for every arm")
    add("file", type=Path, metavar="STUDY.toml")
    add("--out", **dict(new_file, metavar="DIR", help="the study's folder"))
    add("--seeds", help="a count, a list as 1,3,7 or a range as 6-10")
    add("--measures", metavar="NAMES", help="what to compare, as win_rate,wins_kept")

    answers = "the answers, in any language for an attention model (default: the model's own)"
    add = command(
        models.evaluate, *_GAME, "hard", words=answers, guesses=_ADDED, seed="draws the games"
    )
    add("names", nargs="*", metavar="MODEL", help=_DEFAULT_MODEL)
    add("--baselines", action="store_true", help="also score solvers, which use no network")
    add("--json", action="store_true", help="print JSON")

    add = command(runs.report)
    add("names", nargs="+", metavar="DIR")
    add("--out", type=Path, metavar="FILE", help="where to write the page")
    add("--watch", action="store_true", help="keep it current until the runs end")
    add("--runs", action="store_true", help="for a study, draw each run's page too")

    add = command(runs.export, "hard")
    add("model", **model)
    add("--out", **new_file | {"help": "a new file: .html plays, and .csv is a run's pedigree"})
    add("--tree", action="store_true", help="in a pedigree, keep first parents only")

    add = command(models.play, *_GAME, "hard", words=answers, guesses=_ADDED, seed="draws any lies")
    add("names", nargs="+", metavar="ANSWER", help="one for each board")
    add("--model", type=Path, help=_DEFAULT_MODEL)
    add("--opener", metavar="WORD", help="force the first guess")
    about = "show the next best words at each turn (3 if N is left out)"
    add("--runners-up", type=int, nargs="?", const=3, default=0, metavar="N", help=about)

    add = command(assist, *_GAME, "hard", words=answers, guesses=_ADDED)
    add("--model", type=Path, help=_DEFAULT_MODEL)

    add = command(models.teach, *_READING, "injection", words="answers to add", guesses=_ADDED)
    add("model", **model)
    add("names", nargs="*", metavar="WORD")
    add("--out", **new_file)

    add = command(models.adapt, *_GAME, words=answers, guesses=_ADDED)
    add("model", **model)
    add("--out", **new_file)

    add = command(models.polish, *_READING, "hard", guesses=_ADDED, seed="draws the games")
    add("model", **model)
    add("--out", **new_file)
    add("--steps", type=int, default=DEFAULT_STEPS, metavar="N", help="(default: %(default)s)")
    add("--favour-common", action="store_true", help="let common English words count for more")

    add = command(models.words, *_READING, "game")
    add("names", nargs="*", metavar="FILE", help="(default: the game's bundled list)")

    about = "processes that compute (default: every slot of --hosts, or of the cluster job)"
    add = command(runs.launch, "hosts")
    add("-n", "--workers", type=int, metavar="N", help=about)
    add("script", type=Path, metavar="SCRIPT")
    add("args", nargs=argparse.REMAINDER, metavar="ARG")
    return parser


def _add_setting(parser: argparse.ArgumentParser, name: str, about: str) -> None:
    setting = SETTINGS[name]
    flags = [f"--{one.replace('_', '-')}" for one in (setting.alias, name) if one]
    form: Any = {"nargs": 0, "const": True}
    if setting.kind is not bool:
        form = {"metavar": setting.metavar or _METAVARS[setting.kind]}
    parser.add_argument(*flags, dest=name, action=_SettingFlag, help=about, **form)


def _help(name: str, *, with_defaults: bool) -> str:
    """What a setting is, its choices, and its usual value beside those of the presets."""
    setting = SETTINGS[name]
    about = f"{setting.about}: {', '.join(setting.choices)}" if setting.choices else setting.about
    defaults = {"default": setting.usual} | {k: v.settings.get(name) for k, v in PRESETS.items()}
    shown = "; ".join(f"{key}: {value}" for key, value in defaults.items() if value is not None)
    return f"{about} ({shown})" if shown and with_defaults else about
