"""The commands that start or resume a run."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand, add_settings
from deap_wordle.cli.progress import ProgressDisplay
from deap_wordle.cli.scores import scorecard_lines
from deap_wordle.evolution.settings import SETTINGS
from deap_wordle.runs.settings_file import gather_settings
from deap_wordle.workflows import train as jobs


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(train)
    add_settings(sub, *SETTINGS)
    sub.add_argument("--config", type=Path, metavar="FILE", help="a TOML file; flags override it")

    sub = command(resume)
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--generations", type=int, metavar="TOTAL", help="extend the run to this")
    add_settings(sub, "workers", "hosts", typed=True)


def train(args: Namespace) -> None:
    """breed a player"""
    flags = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    with ProgressDisplay() as display:
        trained = jobs.train(gather_settings(args.config, flags), display)
    _print_trained(trained)


def resume(args: Namespace) -> None:
    """go on with a run, or extend it"""
    with ProgressDisplay() as display:
        trained = jobs.resume(
            args.folder,
            display,
            generations=args.generations,
            workers=args.workers,
            hosts=args.hosts,
        )
    _print_trained(trained)


def _print_trained(trained: jobs.Trained) -> None:
    assert trained.scorecard
    print(*scorecard_lines(trained.scorecard), "", sep="\n")
    print(f"Champion: {trained.folder.champion}\nReport:   {trained.folder.report}")
