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

from deap_wordle.cli.text import row_text, scorecard_text, win_rates
from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.words import clean_words, name_some, word_commonness
from deap_wordle.networks.published.polish import polish as polish_model
from deap_wordle.policy.advice import rank_guesses
from deap_wordle.policy.files import save_model
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play_game
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.workflows.adapt import check_adaptable
from deap_wordle.workflows.evaluate import answers_of, score, score_sample
from deap_wordle.workflows.inputs import (
    check_new_file,
    open_adapted,
    open_model,
    open_player,
    read_lists,
)
from deap_wordle.workflows.progress import long_step, notify, progress_bar
from deap_wordle.workflows.teach import teach as teach_model


def evaluate(args: Namespace, settings: Settings) -> None:
    """score models, with their own opener and with a random one"""
    # All are opened first, so that a mistake in the last does not wait for the others' games.
    players = [(path, *open_player(path, settings)) for path in _paths(args)]
    results = []
    for path, model, listed in players:
        name = str(path or "the model")
        unknown = _unknown_answers(model, name, listed, settings)
        known = [word for word in listed if word in model.vocabulary.index]
        card = score(model, known, seed=settings.seed, hard=settings.hard, baselines=args.baselines)
        share, named = len(known) / len(listed), {"model": name} if players[1:] else {}
        whole = {start: tally.win_rate * share for start, tally in card.tallies.items()}
        whole["words"] = len(listed)
        results.append(named | card.as_json() | {"unknown_words": unknown, "whole_list": whole})
        if not args.json:
            print(f"\n{name}: " * bool(named) + scorecard_text(card))
        if unknown and not args.json:
            print(
                f"\nWins over the whole list of {len(listed):,}, unknown words counted as lost: "
                f"{win_rates(card, share)}\n"
                f"\nNot played, because the model does not know them: {', '.join(unknown)}"
            )
    if args.json:
        print(json.dumps(results if named else results[0], indent=2))


def _unknown_answers(model: Model, name: str, listed: list[str], settings: Settings) -> list[str]:
    """The listed answers that the model lacks. It says what else the scores will depend on."""
    unknown = model.vocabulary.lacks(listed)
    problem = (
        f"{name} does not know {len(unknown):,} of the {len(listed):,} words: "
        f"{name_some(unknown)}; add them with teach"
    )
    if unknown == listed:
        raise InputError(problem)
    if unknown:
        notify(f"Warning: {problem}. They count only in the wins over the whole list.")
    marked = sorted(model.guess_only.intersection(listed))
    if marked:
        notify(f"Warning: {name} takes {name_some(marked)} for guess-only; teach makes answers.")
    if settings.words:
        notify(f"Note: {name} chooses among {len(model.words):,} words.")
    if model.traits.hard and not settings.hard:
        notify(f"Note: {name} was trained in hard mode, which --hard turns on.")
    return unknown


def play(args: Namespace, settings: Settings) -> None:
    """watch a model play one game"""
    check_number("--runners-up", args.runners_up, 0, whole=True)
    model = open_adapted(args.model, settings)
    rules, spell = model.rules, settings.reading().spell
    answers = [spell(word, rules) for word in " ".join(args.names).replace(",", " ").split()]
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
        print(f"{turn + 1:{len(str(len(rows)))}}  {line}")
    missed = ", ".join(rules.upper(word) for word in answers if word not in dict(rows))
    print(f"Lost: the answer was {missed}." if missed else f"Won in {len(rows)}.")


def teach(args: Namespace, settings: Settings) -> None:
    """add words to a model by injection, with no training"""
    check_new_file(args.out)
    model = open_model(args.model)
    lists = read_lists(settings, notify, model)
    listed = lists.words if settings.words else []
    typed = [settings.reading().spell(word, model.rules) for word in args.names]
    given = dict.fromkeys(clean_words(typed + listed, model.rules))
    if not given and not settings.guesses:
        raise InputError("name the words to teach, or give --words FILE or --guesses FILE")
    old = set(answers_of(model))
    new = [word for word in given if word not in old]
    if len(new) < len(given):
        notify(f"Skipped what the model already knows: {name_some([w for w in given if w in old])}")
    with long_step("Injecting the new words."):
        taught = teach_model(model, new, guesses=lists.guesses, injection=settings.injection)
    save_model(taught, args.out, replace=False)
    if settings.guesses:
        notify(f"Added {len(taught.guess_only - model.guess_only):,} guess-only words.")
    for label, player, answers in (
        ("old words before", model, answers_of(model)),
        ("old words after", taught, answers_of(model)),
        ("new words", taught, new),
    ):
        if len(answers) >= model.rules.boards:
            card = score_sample(player, answers)
            print(f"Win rate on {label} ({card.words:,}): {win_rates(card)}")
    print(f"Model: {args.out}")


def adapt(args: Namespace, settings: Settings) -> None:
    """give an attention model another word list or game, with no training"""
    check_new_file(args.out)
    check_adaptable(open_model(args.model))
    _save_and_score(open_player(args.model, settings)[0], args.out)


def polish(args: Namespace, settings: Settings) -> None:
    """improve a model with gradient steps"""
    check_new_file(args.out)
    check_number("--steps", args.steps, 1, whole=True)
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
