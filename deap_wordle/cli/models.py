"""The commands that score or change a saved model."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from deap_wordle.cli.options import (
    MODEL,
    OPTIONAL_MODEL,
    AddCommand,
    add_out,
    add_words,
    given_words,
)
from deap_wordle.cli.scores import scorecard_lines, win_rates
from deap_wordle.errors import check_number
from deap_wordle.operators.inject import INJECTIONS
from deap_wordle.policy.files import save_model
from deap_wordle.policy.scorecard import evaluate_model
from deap_wordle.polishing import polish as polishing
from deap_wordle.polishing.polish import DEFAULT_STEPS
from deap_wordle.runs.recorder import tell_user
from deap_wordle.workflows.evaluate import evaluate_known
from deap_wordle.workflows.paths import check_new_file, open_model
from deap_wordle.workflows.teach import teach_and_save


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(evaluate)
    sub.add_argument("model", nargs="?", type=Path, metavar="MODEL", help=OPTIONAL_MODEL)
    add_words(sub, "the answers to play (default: the model's own words)")
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the random openers")
    sub.add_argument("--json", action="store_true", help="print JSON")

    sub = command(teach)
    sub.add_argument("model", type=Path, metavar="MODEL", help=MODEL)
    sub.add_argument("new", nargs="*", metavar="WORD")
    add_words(sub, "a list of words to add")
    sub.add_argument(
        "--injection", type=str.lower, choices=INJECTIONS, help="(default: the model's)"
    )
    add_out(sub)

    sub = command(polish)
    sub.add_argument("model", type=Path, metavar="MODEL", help=MODEL)
    sub.add_argument(
        "--steps", type=int, default=DEFAULT_STEPS, metavar="N", help="(default: %(default)s)"
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the training games")
    add_out(sub)


def evaluate(args: Namespace) -> None:
    """score a model, with its own opener and with a random one"""
    model = open_model(args.model)
    answers = given_words(args) if args.words else list(model.words)
    scorecard, unknown = evaluate_known(model, answers, args.seed, tell_user)
    if args.json:
        print(json.dumps(asdict(scorecard) | {"unknown_words": unknown}, indent=2))
        return
    print(*scorecard_lines(scorecard), sep="\n")
    if unknown:
        print(f"\nNot played, because the model does not know them: {', '.join(unknown)}")


def teach(args: Namespace) -> None:
    """add words to a model by injection, with no training"""
    model, given = open_model(args.model), args.new + (given_words(args) if args.words else [])
    for label, card in teach_and_save(model, given, args.out, args.injection, tell_user).items():
        print(f"Win rate on {label} ({card.words:,}): {win_rates(card)}")
    print(f"Model: {args.out}")


def polish(args: Namespace) -> None:
    """improve a model with gradient steps"""
    check_new_file(args.out)
    check_number("--steps", args.steps, 1, whole=True)
    check_number("--seed", args.seed, 0, whole=True)
    model = open_model(args.model)
    tell_user(f"Before: {win_rates(evaluate_model(model))}")
    with tqdm(total=args.steps, unit="step", disable=None, leave=False) as bar:
        polishing.polish(model, steps=args.steps, seed=args.seed, progress=bar.update)
    save_model(model, args.out)
    print(*scorecard_lines(evaluate_model(model)), "", f"Model: {args.out}", sep="\n")
