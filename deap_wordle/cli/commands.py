"""The subcommands. Each one's docstring is its line in `--help`."""

import json
from argparse import Namespace
from dataclasses import asdict

from tqdm import tqdm

from deap_wordle.cli.assist import Assistant
from deap_wordle.cli.progress import ProgressDisplay
from deap_wordle.cli.scores import scorecard_lines, win_rates
from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import WIN, code_of
from deap_wordle.game.words import clean_word
from deap_wordle.operators import polish as polishing
from deap_wordle.parallel.hosts import read_hosts
from deap_wordle.policy.advice import rank_guesses
from deap_wordle.policy.files import save_model
from deap_wordle.policy.play import play_game
from deap_wordle.policy.scorecard import evaluate_model
from deap_wordle.runs.recorder import tell_user
from deap_wordle.runs.settings import KINDS
from deap_wordle.runs.settings_file import gather_settings
from deap_wordle.workflows import train as training
from deap_wordle.workflows.evaluate import evaluate_known
from deap_wordle.workflows.paths import check_new_file, open_model
from deap_wordle.workflows.teach import teach_and_save
from deap_wordle.workflows.words import load_words


def train(args: Namespace) -> None:
    """breed a player"""
    flags = {name: value for name in KINDS if (value := getattr(args, name)) is not None}
    with ProgressDisplay() as display:
        trained = training.train(gather_settings(args.config, flags), display)
    _print_trained(trained)


def resume(args: Namespace) -> None:
    """go on with a run, or extend it"""
    with ProgressDisplay() as display:
        trained = training.resume(
            args.folder,
            display,
            generations=args.generations,
            workers=args.workers,
            hosts=args.hosts,
        )
    _print_trained(trained)


def _print_trained(trained: training.Trained) -> None:
    print(*scorecard_lines(trained.scorecard), "", sep="\n")
    print(f"Champion: {trained.folder.champion}\nReport:   {trained.folder.report}")


def evaluate(args: Namespace) -> None:
    """score a model, with its own opener and with a random one"""
    model = open_model(args.model)
    answers = _words(args) if args.words else list(model.words)
    scorecard, unknown = evaluate_known(model, answers, args.seed, tell_user)
    if args.json:
        print(json.dumps(asdict(scorecard) | {"unknown_words": unknown}, indent=2))
        return
    print(*scorecard_lines(scorecard), sep="\n")
    if unknown:
        print(f"\nNot played, because the model does not know them: {', '.join(unknown)}")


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


def play(args: Namespace) -> None:
    """watch a model play one game"""
    check_number("--runners-up", args.runners_up, 0, whole=True)
    model = open_model(args.model)
    grid = play_game(model, args.answer, args.opener)
    for turn, (guess, colours) in enumerate(grid):
        line = f"{turn + 1}  {tile_row(guess, colours)}"
        if args.runners_up:
            ranked = rank_guesses(model, grid[:turn], top=args.runners_up + 1)
            others = [word for word, _ in ranked if word != guess][: args.runners_up]
            line += f"   runners-up: {', '.join(others) or 'none'}"
        print(line)
    won = code_of(grid[-1][1]) == WIN
    print(
        f"Won in {len(grid)}."
        if won
        else f"Lost: the answer was {clean_word(args.answer).upper()}."
    )


def assist(args: Namespace) -> None:
    """get suggestions for a real puzzle"""
    Assistant(open_model(args.model)).run()


def teach(args: Namespace) -> None:
    """add words to a model by injection, with no training"""
    model, given = open_model(args.model), args.new + (_words(args) if args.words else [])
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


def words(args: Namespace) -> None:
    """print a word list as it is read"""
    print(*_words(args), sep="\n")


def launch(args: Namespace) -> int:
    """run your own script under SCOOP, safely"""
    from deap_wordle.parallel.launch import launch

    hosts = read_hosts(args.hosts) if args.hosts else None
    if args.workers is None and hosts is None:
        raise InputError("launch needs -n N, or --hosts FILE")
    return launch(args.script, args.args, workers=args.workers, hosts=hosts, notify=tell_user)


def _words(args: Namespace) -> list[str]:
    return load_words(args.words, args.column, bool(args.skip_invalid), tell_user)
