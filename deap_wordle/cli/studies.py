"""The command that compares arms over seeds."""

import re
from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.options import AddCommand, add_settings, add_words
from deap_wordle.errors import InputError
from deap_wordle.runs.notices import tell_user
from deap_wordle.runs.settings_file import parse_setting


def add_commands(command: AddCommand) -> None:
    """Declare the command and its arguments."""
    sub = command(study)
    sub.add_argument("file", type=Path, metavar="STUDY.toml")
    sub.add_argument("--out", type=Path, required=True, metavar="DIR", help="the study's folder")
    sub.add_argument("--seeds", metavar="SEEDS", help="a count, a list as 1,3,7 or a range as 6-10")
    sub.add_argument("--measures", metavar="NAMES", help="what to compare, as win_rate,wins_kept")
    add_words(sub, "a word list for every arm, in place of the file's")
    add_settings(sub, "workers", "hosts", typed=True)


def study(args: Namespace) -> int:
    """run arms on several seeds, and say whether they differ"""
    from deap_wordle.studies.running import StudyError, run_study
    from deap_wordle.studies.study_file import read_study

    given = {} if args.words is None else {"words": args.words, "column": None}
    for name in "column", "skip_invalid", "length", "alphabet", "fold_accents":
        if (value := getattr(args, name, None)) is not None:
            given[name] = parse_setting(name, value)
    asked = read_study(args.file, given)
    if args.seeds is not None:
        asked["seeds"] = _parse_seeds(args.seeds)
    if args.measures is not None:
        asked["measures"] = re.split(" *, *" if "," in args.measures else " +", args.measures)
    failure = None
    try:
        done = run_study(out=args.out, workers=args.workers, hosts=args.hosts, **asked)
    except StudyError as error:
        done, failure = error.study, error
    print(done, "", f"Report: {args.out / done.report.name}", sep="\n", flush=True)
    if failure:
        tell_user(f"deap-wordle: error: {failure}")
    return 1 if failure else 0


def _parse_seeds(text: str) -> int | range | list[int]:
    number = r" *(\d{1,19}) *"
    if re.fullmatch(number, text):
        return int(text)
    if ends := re.fullmatch(f"{number}-{number}", text):
        return range(int(ends[1]), int(ends[2]) + 1)
    if re.fullmatch(f"({number},)+({number})?", text):
        return [int(seed) for seed in re.findall(number, text)]
    raise InputError(f"--seeds must be a count, a list as 1,3,7 or a range as 6-10, not {text!r}")
