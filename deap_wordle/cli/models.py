"""The commands that score or change a saved model."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deap_wordle.cli.meter import meter
from deap_wordle.cli.options import (
    MODEL,
    OPTIONAL_MODEL,
    AddCommand,
    adapted,
    add_out,
    add_settings,
    add_words,
    reading_for,
    with_given_turns,
)
from deap_wordle.cli.scores import comparison_lines, evaluation_lines, scorecard_lines, win_rates
from deap_wordle.errors import check_number
from deap_wordle.game.words import word_commonness
from deap_wordle.networks.published.polishing import polish as polishing
from deap_wordle.networks.published.polishing.polish import DEFAULT_STEPS
from deap_wordle.operators.inject import INJECTIONS
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.policy.files import save_model
from deap_wordle.policy.model import Model
from deap_wordle.runs.notices import long_step, tell_user
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.wordfiles.wordlists import load_other_words, load_words
from deap_wordle.workflows import teach as teaching
from deap_wordle.workflows.evaluate import Evaluation, known_answers, metered_scores
from deap_wordle.workflows.paths import check_new_file, open_model

_MODELS_OWN = "the model's"


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(evaluate)
    sub.add_argument("models", nargs="*", type=Path, metavar="MODEL", help=OPTIONAL_MODEL)
    add_words(sub, "the answers to play (default: the model's own)", _MODELS_OWN)
    _add_guesses(sub)
    add_settings(sub, "hard", "turns", typed=True, default=_MODELS_OWN)
    sub.add_argument(
        "--baselines", action="store_true", help="also score two solvers, which use no network"
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the random openers")
    sub.add_argument("--json", action="store_true", help="print JSON")

    sub = command(teach)
    sub.add_argument("model", type=Path, metavar="MODEL", help=MODEL)
    sub.add_argument("new", nargs="*", metavar="WORD")
    add_words(sub, "a list of answers to add", _MODELS_OWN)
    _add_guesses(sub)
    sub.add_argument(
        "--injection", type=str.lower, choices=INJECTIONS, help="(default: the model's)"
    )
    add_out(sub)

    sub = command(adapt)
    sub.add_argument("model", type=Path, metavar="MODEL", help="an attention model, or 'general'")
    add_words(sub, "the answers (default: the bundled list of --length)", AUTO)
    add_settings(sub, "guesses", typed=True)
    add_settings(sub, "turns", typed=True, default=_MODELS_OWN)
    add_out(sub)

    sub = command(polish)
    sub.add_argument("model", type=Path, metavar="MODEL", help=MODEL)
    sub.add_argument(
        "--steps", type=int, default=DEFAULT_STEPS, metavar="N", help="(default: %(default)s)"
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="draws the training games")
    _add_guesses(sub)
    add_settings(sub, "column", "skip_invalid", "fold_accents", "hard", typed=True)
    sub.add_argument(
        "--favour-common", action="store_true", help="let common English words count for more"
    )
    add_out(sub)


def _add_guesses(parser: ArgumentParser) -> None:
    about = "allowed guesses; those new to the model are added as guess-only words"
    parser.add_argument("--guesses", type=Path, metavar="FILE", help=about)


def evaluate(args: Namespace) -> None:
    """score models, with their own opener and with a random one"""
    check_number("--seed", args.seed, 0, whole=True)
    paths, hard = args.models or [Path("bundled")], bool(args.hard)
    models = [with_given_turns(open_model(path), args) for path in args.models or [None]]
    names = [str(path) if len(paths) > 1 else "the model" for path in paths]
    alike = {model.rules: model for model in models}
    lists = {rules: _given_lists(model, args) for rules, model in alike.items()}
    played = [
        known_answers(model, name, lists[model.rules][0], tell_user) if args.words else None
        for model, name in zip(models, names, strict=True)
    ]
    results = []
    for path, model, name, known in zip(paths, models, names, played, strict=True):
        answers, guesses = lists[model.rules]
        listed = set(answers)
        if model.traits.hard and not hard:
            tell_user(f"Note: {name} was trained in hard mode, which --hard turns on.")
        player = _with_guesses(model, [word for word in guesses if word not in listed])
        card = metered_scores(
            player, known, meter, seed=args.seed, hard=hard, baselines=args.baselines
        )
        results.append((str(path), Evaluation(card, model.vocabulary.lacks(answers))))
    if len(results) > 1 and args.json:
        print(json.dumps([{"model": name} | found.as_json() for name, found in results], indent=2))
    elif len(results) > 1:
        print(*comparison_lines(results, listed=bool(args.words)), sep="\n")
    elif args.json:
        print(json.dumps(results[0][1].as_json(), indent=2))
    else:
        print(*evaluation_lines(results[0][1], listed=bool(args.words)), sep="\n")


def teach(args: Namespace) -> None:
    """add words to a model by injection, with no training"""
    model = open_model(args.model)
    listed, guesses = _given_lists(model, args)
    given = [*(reading_for(model, args).spell(word, model.rules) for word in args.new), *listed]
    scores = teaching.teach_and_save(
        model, given, guesses, args.out, args.injection, tell_user, meter
    )
    for label, card in scores.items():
        mode = ", in hard mode" if card.hard else ""
        print(f"Win rate on {label} ({card.words:,}){mode}: {win_rates(card)}")
    print(f"Model: {args.out}")


def adapt(args: Namespace) -> None:
    """give an attention model another word list, with no training"""
    check_new_file(args.out)
    model = adapted(open_model(args.model), args)
    save_model(model, args.out, replace=False)
    card = metered_scores(model, None, meter, hard=model.traits.hard)
    print(*scorecard_lines(card), "", f"Model: {args.out}", sep="\n")


def polish(args: Namespace) -> None:
    """improve a model with gradient steps"""
    check_new_file(args.out)
    check_number("--steps", args.steps, 1, whole=True)
    check_number("--seed", args.seed, 0, whole=True)
    keep_freed_memory()
    model = open_model(args.model)
    model = _with_guesses(model, _given_lists(model, args)[1])
    hard = bool(args.hard or model.traits.hard)
    before = win_rates(metered_scores(model, None, meter, hard=hard))
    tell_user(f"Before{', in hard mode' if hard else ''}: {before}")
    commonness = word_commonness() if args.favour_common else None
    with meter("Polishing", args.steps, "steps") as advance:
        polishing.polish(
            model,
            steps=args.steps,
            seed=args.seed,
            hard=hard,
            commonness=commonness,
            progress=advance,
        )
    save_model(model, args.out, replace=False)
    after = scorecard_lines(metered_scores(model, None, meter, hard=hard))
    print(*after, "", f"Model: {args.out}", sep="\n")


def _given_lists(model: Model, args: Namespace) -> tuple[list[str], list[str]]:
    """The lists of `--words` and `--guesses`. `--column` belongs to the first that is given."""
    reading = reading_for(model, args)
    if not getattr(args, "words", None):
        return [], load_words(args.guesses, reading, tell_user).words if args.guesses else []
    words, rules = load_words(args.words, reading, tell_user)
    return words, load_other_words(args.guesses, reading, rules, tell_user) if args.guesses else []


def _with_guesses(model: Model, guesses: list[str]) -> Model:
    if not (new := model.vocabulary.lacks(guesses)):
        return model
    tell_user(f"Adding {len(new):,} guess-only words by injection.")
    with long_step("Injecting the new words", tell_user):
        return teaching.teach(model, guesses=new)
