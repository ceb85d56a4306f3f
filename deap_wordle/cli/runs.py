"""The commands that make runs, or read them.

A command's docstring is its line in `--help`. What is slow to load is imported where it is used.
"""

import re
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from deap_wordle.cli.models import score_sample
from deap_wordle.cli.text import scorecard_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.parallel import pool
from deap_wordle.parallel.hosts import hosts_for
from deap_wordle.runs.folder import CHAMPION, REPORT, read_champion
from deap_wordle.typing import Function, Values
from deap_wordle.workflows import train as training
from deap_wordle.workflows.inputs import check_new_file, open_model
from deap_wordle.workflows.progress import notify


def train(args: Namespace, settings: Settings) -> None:
    """breed a player"""
    training.train(settings, finish=_conclude)


def resume(args: Namespace, settings: Settings) -> None:
    """go on with a run, or extend it"""
    training.resume(args.folder, finish=_conclude, **_given(args, settings))


def _conclude(folder: Path, engine: Function) -> None:
    """Write a finished run's report, if it has none, and print its champion's scores."""
    card = None if (folder / REPORT).exists() else _write_report(folder, engine)
    scores = scorecard_text(score_sample(read_champion(folder), card=card))
    print(f"{scores}\n\nChampion: {folder / CHAMPION}\nReport:   {folder / REPORT}")


def _write_report(folder: Path, engine: Function) -> Any:
    """Returns the champion's scorecard, whose games the report has played."""
    notify(f"The champion is saved in {folder / CHAMPION}. Writing the report.")
    from deap_wordle.reports import champion, loading, page

    run = loading.load_run(folder)
    page.write_page(run, engine=engine)
    return champion.champion_games(run).card  # type: ignore[union-attr]


def _given(args: Namespace, settings: Settings) -> Values:
    return {name: getattr(settings, name) for name in args.flags}


def study(args: Namespace, settings: Settings) -> int:
    """run arms on several seeds, and say whether they differ"""
    from deap_wordle.studies.running import StudyError, run_study
    from deap_wordle.studies.study_file import read_study

    changes = _given(args, settings)
    machines = {name: changes.pop(name, None) for name in ("workers", "hosts")}
    if settings.words:
        changes.setdefault("column", None)  # the file's belongs to the file's list
    asked = read_study(args.file, changes) | machines
    if args.seeds is not None:
        asked["seeds"] = _parse_seeds(args.seeds)
    if args.measures is not None:
        asked["measures"] = re.split(" *, *" if "," in args.measures else " +", args.measures)
    failure = None
    try:
        done = run_study(out=args.out, **asked)
    except StudyError as error:
        done = error.study
        failure = error
    print(f"{done}\n\nReport: {args.out / REPORT}", flush=True)
    if failure:
        notify(f"deap-wordle: error: {failure}")
    return 1 if failure else 0


def _parse_seeds(text: str) -> int | range | list[int]:
    with suppress(ValueError):
        if "," in text:
            return [int(seed) for seed in text.strip(", ").split(",")]
        first, dash, last = text.partition("-")
        return range(int(first), int(last) + 1) if dash else int(first)
    raise InputError(f"--seeds must be a count, a list as 1,3,7 or a range as 6-10, not {text!r}")


def launch(args: Namespace, settings: Settings) -> Any:
    """run your own script under SCOOP, safely"""
    return pool.launch(
        args.script,
        args.args,
        workers=args.workers,
        hosts=hosts_for(settings.hosts, args.workers),
        notify=notify,
        preload=training.PRELOAD,
    )


def report(args: Namespace, settings: Settings) -> None:
    """write the HTML report of a run or a study, or compare several runs"""
    from deap_wordle.pages import write_pages

    pages = write_pages([*map(Path, args.names)], args.out, watch=args.watch, with_runs=args.runs)
    print(next(pages), flush=True)
    list(pages)


def export(args: Namespace, settings: Settings) -> None:
    """write a model as a page that plays, or a run's pedigree as CSV"""
    from deap_wordle import reports

    check_new_file(args.out)
    source = args.model
    suffix = args.out.suffix.lower()
    if suffix in (".html", ".htm") and not args.tree:
        name = source.absolute().name.removesuffix(".npz")
        if not source.exists():
            name = f"The {source} champion"
        reports.export_player(
            open_model(source), args.out, name=name, hard=settings.hard, replace=False
        )
    elif suffix in (".csv", ".txt", "") and not settings.hard and not source.is_file():
        reports.export_phylogeny(reports.load_run(source), args.out, tree=args.tree, replace=False)
    else:
        raise InputError(
            f"export cannot write {args.out} from {source}: it writes a model to .html, where "
            "--hard applies, or the pedigree of a run's folder to .csv, where --tree does"
        )
    print(args.out)
