"""The commands that play one game."""

from argparse import Namespace
from pathlib import Path

from deap_wordle.cli.assist import Assistant
from deap_wordle.cli.options import OPTIONAL_MODEL, AddCommand, add_settings
from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import check_number
from deap_wordle.game.feedback import WIN, code_of
from deap_wordle.game.words import clean_word
from deap_wordle.policy.advice import rank_guesses
from deap_wordle.policy.play import play_game
from deap_wordle.workflows.paths import open_model


def add_commands(command: AddCommand) -> None:
    """Declare the commands and their arguments."""
    sub = command(play)
    sub.add_argument("answer", metavar="ANSWER")
    sub.add_argument("--model", type=Path, help=OPTIONAL_MODEL)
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
    add_settings(sub, "hard")

    sub = command(assist)
    sub.add_argument("--model", type=Path, help=OPTIONAL_MODEL)
    add_settings(sub, "hard")


def play(args: Namespace) -> None:
    """watch a model play one game"""
    check_number("--runners-up", args.runners_up, 0, whole=True)
    model, hard = open_model(args.model), bool(args.hard)
    grid = play_game(model, args.answer, args.opener, hard=hard)
    for turn, (guess, colours) in enumerate(grid):
        line = f"{turn + 1}  {tile_row(guess, colours)}"
        if args.runners_up:
            ranked = rank_guesses(model, grid[:turn], top=args.runners_up + 1, hard=hard)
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
    Assistant(open_model(args.model), hard=bool(args.hard)).run()
