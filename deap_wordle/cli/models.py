"""The commands that score, play or change a saved model, and the one that shows a word list.

A command's docstring is its line in `--help`.
"""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from deap_wordle.cli.text import row_text, scorecard_text, win_rates
from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.baselines import solvers_for
from deap_wordle.game.words import word_commonness
from deap_wordle.networks.published.polish import polish as polish_model
from deap_wordle.policy.advice import rank_guesses
from deap_wordle.policy.files import save_model
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play_game
from deap_wordle.policy.scorecard import SAMPLE, STARTS, Scorecard, evaluate_model, some_answers
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.workflows.inputs import check_new_file, open_model, open_player, read_lists
from deap_wordle.workflows.progress import notify, progress_bar
from deap_wordle.workflows.teach import teach as teach_model


def evaluate(args: Namespace, settings: Settings) -> None:
    """score models, with their own opener and with a random one"""
    # All are opened first, so that a mistake in the last does not wait for the others' games.
    players = [(path, *open_player(path, settings)) for path in _paths(args)]
    results = []
    for path, model, listed in players:
        known = [word for word in listed if word in model.vocabulary.index] or listed
        card = score(model, known, seed=settings.seed, hard=settings.hard, baselines=args.baselines)
        if settings.words:
            notify(f"Note: {path or 'the model'} chooses among {len(model.words):,} words.")
        if model.traits.hard and not settings.hard:
            notify(f"Note: {path} was trained in hard mode, which --hard turns on.")
        unknown = model.vocabulary.lacks(listed)
        share = len(known) / len(listed)
        whole = {start: tally.win_rate * share for start, tally in card.tallies.items()}
        whole["words"] = len(listed)
        result = dict(card.as_json(), unknown_words=unknown, whole_list=whole)
        results.append({"model": str(path)} | result)
        if args.json:
            continue
        print(f"\n{path}: " if players[1:] else "", scorecard_text(card), sep="")
        if unknown:
            print(
                f"\nWins over the whole list of {len(listed):,}, unknown words counted as lost: "
                f"{win_rates(card, share)}\n"
                f"\nNot played, until teach adds them: {', '.join(unknown)}"
            )
    if args.json:
        print(json.dumps(results if players[1:] else result, indent=2))


def play(args: Namespace, settings: Settings) -> None:
    """watch a model play one game"""
    check_number("--runners-up", args.runners_up, 0)
    model, _ = open_player(args.model, settings, adapts=bool(settings.words))
    rules = model.rules
    spell = settings.reading().spell
    answers = [spell(word, rules) for word in args.names]
    if len(answers) != rules.boards:
        raise InputError(f"{rules.game} needs {rules.boards} answer(s), not {len(answers)}")
    unknown = model.vocabulary.lacks(answers)
    if settings.words and unknown:
        raise InputError(f"{unknown[0]!r} is not in {settings.words}: add it, or choose another")
    opener = args.opener and spell(args.opener, rules)
    game = answers[0] if rules.boards == 1 else tuple(answers)
    rows = play_game(model, game, opener, hard=settings.hard, seed=settings.seed)
    for turn, (guess, colours) in enumerate(rows):
        line = row_text(guess, (colours,) if isinstance(colours, str) else colours, rules)
        if args.runners_up:
            ranked = rank_guesses(model, rows[:turn], top=args.runners_up + 1, hard=settings.hard)
            others = [word for word, _ in ranked if word != guess][: args.runners_up]
            line += f"   runners-up: {', '.join(others) or 'none'}"
        print(f"{turn + 1:<2} {line}")
    missed = ", ".join(rules.upper(word) for word in answers if word not in dict(rows))
    print(f"Lost: the answer was {missed}." if missed else f"Won in {len(rows)}.")


def teach(args: Namespace, settings: Settings) -> None:
    """add words to a model by injection, with no training"""
    check_new_file(args.out)
    model = open_model(args.model)
    lists = read_lists(settings, notify, model)
    listed = lists.words if settings.words else []
    typed = [settings.reading().spell(word, model.rules) for word in args.names]
    if not (typed or listed or settings.guesses):
        raise InputError("name the words to teach, or give --words FILE or --guesses FILE")
    old = model.vocabulary.answer_words
    taught = teach_model(model, typed + listed, guesses=lists.guesses, injection=settings.injection)
    save_model(taught, args.out, replace=False)
    new = sorted(set(taught.vocabulary.answer_words).difference(old))
    guesses = taught.guess_only - model.guess_only
    notify(f"New to the model: {len(new):,} answers and {len(guesses):,} guess-only words.")
    for label, player, answers in (
        ("old words before", model, old),
        ("old words after", taught, old),
        ("new words", taught, new),
    ):
        if len(answers) >= model.rules.boards:
            card = score_sample(player, answers)
            print(f"Win rate on {label} ({card.words:,}): {win_rates(card)}")
    print(f"Model: {args.out}")


def adapt(args: Namespace, settings: Settings) -> None:
    """give an attention model another word list or game, with no training"""
    check_new_file(args.out)
    model, _ = open_player(args.model, settings, adapts=True)
    _save_and_score(model, args.out)


def polish(args: Namespace, settings: Settings) -> None:
    """improve a model with gradient steps"""
    check_new_file(args.out)
    check_number("--steps", args.steps, 1)
    model, _ = open_player(args.model, settings)
    hard = settings.hard or model.traits.hard
    notify(f"Before: {win_rates(score_sample(model, hard=hard))}")
    commonness = word_commonness() if args.favour_common else None
    with progress_bar("Polishing", args.steps, "steps") as bar:
        polish_model(
            model,
            steps=args.steps,
            seed=settings.seed,
            hard=hard,
            commonness=commonness,
            progress=bar.update,
        )
    _save_and_score(model, args.out)


def _save_and_score(model: Model, out: Path) -> None:
    save_model(model, out, replace=False)
    print(f"{scorecard_text(score_sample(model))}\n\nModel: {out}")


def words(args: Namespace, settings: Settings) -> None:
    """print a word list as it is read, or several joined"""
    listed = []
    for path in _paths(args):
        inputs = read_lists(replace(settings, words=path), notify)
        listed += inputs.words
        if AUTO in (settings.length, settings.alphabet):
            notify(f"Its words are {inputs.rules.word_form}.")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, so that it reads back
    print(*dict.fromkeys(listed), sep="\n")


def _paths(args: Namespace) -> Sequence[Path | None]:
    """The files that were named, or else None for the default one."""
    return [*map(Path, args.names)] or [None]


def score(model: Model, answers: Sequence[str], **options: Any) -> Scorecard:
    """`evaluate_model`, with its progress shown."""
    players = 1 + len(solvers_for(model.rules)) * options.get("baselines", False)
    with progress_bar("Playing", players * len(STARTS) * len(answers), "games") as bar:
        return evaluate_model(model, answers, progress=bar.update, **options)


def score_sample(
    model: Model, answers: Sequence[str] = (), *, hard: bool = False, card: Scorecard | None = None
) -> Scorecard:
    """The scores that end a job, on at most 2,500 answers, and in the mode of its training.

    A `card` is that of these very games, if they have been played already.
    """
    answers = answers or model.vocabulary.answer_words
    if len(answers) > SAMPLE:
        notify(f"Scoring on {SAMPLE:,} of the {len(answers):,} answers; evaluate plays them all.")
    return card or score(model, some_answers(answers), hard=hard or model.traits.hard)
