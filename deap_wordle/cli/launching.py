"""The commands that run a user's script on workers."""

from argparse import REMAINDER, Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand, add_settings
from deap_wordle.parallel.hosts import read_hosts
from deap_wordle.runs.notices import tell_user


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(launch)
    about = "processes that compute (default: every slot of --hosts, or of the cluster job)"
    sub.add_argument("-n", "--workers", type=int, metavar="N", help=about)
    add_settings(sub, "hosts", typed=True)
    sub.add_argument("script", type=Path, metavar="SCRIPT")
    sub.add_argument("args", nargs=REMAINDER, metavar="ARG")


def launch(args: Namespace) -> int:
    """run your own script under SCOOP, safely"""
    from deap_wordle.parallel.pool import launch

    hosts = read_hosts(args.hosts) if args.hosts else None
    return launch(args.script, args.args, workers=args.workers, hosts=hosts, notify=tell_user)
