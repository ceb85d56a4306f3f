"""The commands that read finished or running runs."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import MODEL, AddCommand, add_settings
from deap_wordle.errors import InputError
from deap_wordle.runs.notices import long_step, tell_user
from deap_wordle.workflows.paths import check_new_file, open_model


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(report)
    sub.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    sub.add_argument("--out", type=Path, metavar="FILE", help="where to write the page")
    sub.add_argument("--watch", action="store_true", help="keep it current until the runs end")
    sub.add_argument("--runs", action="store_true", help="for a study, draw each run's page too")

    sub = command(export)
    sub.add_argument("source", type=Path, metavar="MODEL", help=MODEL)
    about = "a new file: .html for a page that plays, .csv for the pedigree in the ALife standard"
    sub.add_argument("--out", type=Path, required=True, metavar="FILE", help=about)
    sub.add_argument("--tree", action="store_true", help="in a pedigree, keep first parents only")
    add_settings(sub, "hard")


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
    """write a model as a page that plays, or a run's pedigree as CSV"""
    check_new_file(args.out)
    if (suffix := args.out.suffix.lower()) in (".html", ".htm"):
        _export_player(args)
    elif suffix in (".csv", ".txt", ""):
        _export_pedigree(args)
    else:
        raise InputError(
            f"{args.out}: export cannot write {suffix}; end the name with .html for a page that "
            "plays, or with .csv for a run's pedigree"
        )
    print(args.out)


def _export_player(args: Namespace) -> None:
    from deap_wordle.reports.player import export_player

    if args.tree:
        raise InputError("--tree is for a pedigree: leave it out, or end --out with .csv")
    model, name = open_model(args.source), args.source.absolute().name.removesuffix(".npz")
    if not args.source.exists():
        name = f"The {name} champion"
    with long_step("Playing every word", tell_user):
        export_player(model, args.out, name=name, hard=bool(args.hard), replace=False)


def _export_pedigree(args: Namespace) -> None:
    from deap_wordle.reports import export_phylogeny, load_run

    if args.hard:
        raise InputError("--hard is for a page that plays: leave it out, or end --out with .html")
    if args.source.is_file():
        raise InputError(
            f"{args.source}: only a run's folder has a pedigree; for a model, end --out with .html"
        )
    export_phylogeny(load_run(args.source), args.out, tree=args.tree, replace=False)
