"""The commands that read finished or running runs."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand
from deap_wordle.runs.notices import long_step, tell_user
from deap_wordle.workflows.paths import check_new_file


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(report)
    sub.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, metavar="FILE", help="where to write the page")
    sub.add_argument("--watch", action="store_true", help="keep it current until the runs end")
    sub.add_argument("--runs", action="store_true", help="for a study, draw each run's page too")

    sub = command(export)
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new CSV file")
    sub.add_argument("--tree", action="store_true", help="keep first parents only")


def report(args: Namespace) -> None:
    """write the HTML report of a run or a study, or compare several runs"""
    from deap_wordle.pages import watch_report, write_report, write_run_reports

    if args.watch:
        for number, path in enumerate(watch_report(args.folders, args.out)):
            if number == 0:
                print(path, flush=True)
    if args.runs:
        for folder in args.folders:
            write_run_reports(folder)
    if args.runs or not args.watch:
        with long_step("Writing the report", tell_user):
            path = write_report(args.folders, out=args.out)
    if not args.watch:
        print(path)


def export(args: Namespace) -> None:
    """write a run's pedigree in the ALife phylogeny standard"""
    from deap_wordle.reports import export_phylogeny, load_run

    check_new_file(args.out)
    export_phylogeny(load_run(args.folder), args.out, tree=args.tree, replace=False)
    print(args.out)
