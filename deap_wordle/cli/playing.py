"""The commands that play one game."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from deap_wordle.cli.assist import Assistant
from deap_wordle.cli.options import (
    MODEL,
    AddCommand,
    adapted,
    add_settings,
    add_words,
    given_reading,
    with_given_turns,
)
from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import InputError, check_number
from deap_wordle.game.rules import STANDARD
from deap_wordle.game.words import clean_word
from deap_wordle.policy.advice import rank_guesses
from deap_wordle.policy.files import GENERAL
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import play_game
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.workflows.paths import open_model


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(play)
    sub.add_argument("answer", metavar="ANSWER")
    _add_player(sub)
    sub.add_argument("--opener", metavar="WORD", help="force the first guess")
    sub.add_argument(
        "--runners-up",
        type=int,
        nargs="?",
        const=3,
        default=0,
        metavar="N",
        help="show the next best words at each turn (3 if N is left out)",
    )

    _add_player(command(assist))


def _add_player(parser: ArgumentParser) -> None:
    about = f"{MODEL} (default: bundled, or general for another list or other rules)"
    parser.add_argument("--model", type=Path, help=about)
    add_words(parser, "the possible answers, in any language", AUTO)
    add_settings(parser, "guesses", "hard", typed=True)
    add_settings(parser, "turns", typed=True, default="the model's")


def _given_player(args: Namespace) -> tuple[Model, Callable[[str], str]]:
    """The model, and what spells a typed word as it does."""
    if args.guesses and not args.words:
        raise InputError("--guesses needs --words, for the answers; teach adds guesses to a model")
    reading = given_reading(args, AUTO)
    is_usual = (
        not args.words and reading.rules() == STANDARD and (args.turns or 0) <= STANDARD.turns
    )
    model = open_model(args.model or (None if is_usual else Path(GENERAL)))
    if args.words or replace(reading.rules(model.rules), turns=model.rules.turns) != model.rules:
        model = adapted(model, args)
    else:
        model = with_given_turns(model, args)
    return model, lambda text: reading.spell(text, model.rules)


def play(args: Namespace) -> None:
    """watch a model play one game"""
    check_number("--runners-up", args.runners_up, 0, whole=True)
    (model, spell), hard = _given_player(args), bool(args.hard)
    answer = spell(args.answer.strip())
    if args.words and answer not in model.words:
        raise InputError(
            f"{args.answer!r} is not in {args.words}: add it, or choose another answer"
        )
    answer = clean_word(answer, model.rules)
    board = play_game(model, answer, args.opener and spell(args.opener), hard=hard)
    for turn, (guess, colours) in enumerate(board):
        line = f"{turn + 1:{len(str(len(board)))}}  {tile_row(guess, colours, model.rules)}"
        if args.runners_up:
            ranked = rank_guesses(model, board[:turn], top=args.runners_up + 1, hard=hard)
            others = [word for word, _ in ranked if word != guess][: args.runners_up]
            line += f"   runners-up: {', '.join(others) or 'none'}"
        print(line)
    lost = f"Lost: the answer was {model.rules.upper(answer)}."
    print(f"Won in {len(board)}." if board[-1][0] == answer else lost)


def assist(args: Namespace) -> None:
    """get suggestions for a real puzzle"""
    Assistant(*_given_player(args), hard=bool(args.hard)).run()
