"""The commands that read finished or running runs."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand
from deap_wordle.workflows.paths import check_new_file


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(report)
    sub.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, metavar="FILE", help="where to write the page")

    sub = command(export)
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new CSV file")
    sub.add_argument("--tree", action="store_true", help="keep first parents only")


def report(args: Namespace) -> None:
    """write a run's HTML report, or compare several runs"""
    from deap_wordle.reports.page import write_report

    print(write_report(args.folders, out=args.out))


def export(args: Namespace) -> None:
    """write a run's pedigree in the ALife phylogeny standard"""
    from deap_wordle.reports import export_phylogeny, load_run

    check_new_file(args.out)
    export_phylogeny(load_run(args.folder), args.out, tree=args.tree)
    print(args.out)
