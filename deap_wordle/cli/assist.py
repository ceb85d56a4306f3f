"""The dialogue of `assist`. Suggestions go to standard output, and the rest to standard error."""

import re
import sys
from argparse import Namespace
from contextlib import suppress
from typing import NamedTuple

from deap_wordle.cli.text import Colours, row_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.feedback import code_of, colours_of
from deap_wordle.game.words import name_some
from deap_wordle.policy.advice import (
    clean_guess,
    fitting_words,
    is_legal,
    likely_slips,
    rank_guesses,
)
from deap_wordle.workflows.inputs import open_adapted
from deap_wordle.workflows.progress import notify

_HELP = """\
Play the suggested word and type its colours: g green, y yellow, - grey ({colours}).
Digits (2 for green, 1, 0) and pasted squares work too. If you played another word, type it
first ({word} {colours}). If the game does not take the word, type refused. To correct a row,
type fix, its number and its colours (fix 2 {colours}). Other replies: undo, help, quit."""
_MARKING_HELP = {
    "fibble": "If a row is all green and the game goes on, end it with ? (ggggg?).",
    "counts": "The colours' order does not matter. A black peg is g, and a white one y.",
}
_REFUSALS = "refused?|rejected|reject|invalid|not in (?:the )?(?:word )?list|not a word|skip|no|n|r"
_REFUSAL = re.compile(rf"(?i)(?:([^\s,:]+)\W+)??(?:{_REFUSALS})(?:\W+(\S+))?")
_FIX = re.compile(r"(?i)fix[\s:]*(\d{1,9})(.*)")
_SHOWN = 4  # words at each turn

Rows = tuple[tuple[str, Colours], ...]


class _Puzzle(NamedTuple):
    rows: Rows = ()
    refused: frozenset[str] = frozenset()
    change: str = ""  # what led here, for undo to name


def assist(args: Namespace, settings: Settings) -> None:
    """get suggestions for a real puzzle"""
    with suppress(EOFError):
        _Assistant(args, settings).run()


class _Assistant:
    """Suggests guesses for one puzzle, until it ends or the input does."""

    def __init__(self, args: Namespace, settings: Settings) -> None:
        self.model = open_adapted(args.model, settings)
        self.rules, self.hard, self.reading = self.model.rules, settings.hard, settings.reading()
        self.rules.check_hard(self.hard)
        self.solved = "G" * self.rules.length
        self.history = [_Puzzle()]
        # The row that is being typed: the user's own word, and the colours of its first boards.
        self.played: str | None = None
        self.typed: list[str] = []

    @property
    def puzzle(self) -> _Puzzle:
        return self.history[-1]

    def run(self) -> None:
        self.show_help()
        while len(self.puzzle.rows) < self.rules.turns:
            before = self.puzzle.rows
            self.take_turn()
            rows = self.puzzle.rows
            if not self.unsolved(rows):
                print(f"Solved in {len(rows)}.")
                return
            if rows != before and len(rows) < self.rules.turns:
                for board in self.unsolved(rows):
                    self.check_board(board)
        print("Out of guesses.")

    def unsolved(self, rows: Rows) -> list[int]:
        last = rows[-1][1] if rows else [""] * self.rules.boards
        return [board for board, colours in enumerate(last) if colours not in (None, self.solved)]

    def take_turn(self) -> None:
        """Suggest a word, then ask until the puzzle has changed."""
        rows, refused, _ = before = self.puzzle
        plain = [(word, tuple(one and one.rstrip("?") for one in row)) for word, row in rows]
        guesses = rank_guesses(self.model, plain, top=_SHOWN + len(refused), hard=self.hard)
        best, *others = [word for word, _ in guesses if word not in refused][:_SHOWN] or [""]
        if best:
            also = f"  (or {', '.join(others)})" if others else ""
            print(f"Guess {len(rows) + 1}: {self.rules.upper(best)}{also}", flush=True)
        else:
            notify("The model has tried every word that it may. Type a word of your own, or undo.")
        self.played, self.typed = None, []
        while self.puzzle is before:
            word = self.played or best
            prompt = f"colours for {self.rules.upper(word)}" if word else "your word"
            if self.rules.boards > 1:
                prompt += f" on boards {[n + 1 for n in self.unsolved(rows)[len(self.typed) :]]}"
            try:
                self.hear(_ask(prompt), word)
            except InputError as error:
                notify(f"{error}. Try again.")

    def show_help(self) -> None:
        word = "crane" if self.rules.is_word("crane") else self.model.words[0]
        notify(_HELP.format(colours=("gy--g" * 3)[: self.rules.length], word=word))
        if self.rules.boards > 1:
            notify("Type the colours of each unsolved board in turn, on one line or on several.")
        if self.rules.marking in _MARKING_HELP:
            notify(_MARKING_HELP[self.rules.marking])

    def hear(self, reply: str, word: str) -> None:
        command, fix, refusal = reply.lower(), _FIX.fullmatch(reply), _REFUSAL.fullmatch(reply)
        # "skip" may be the word that was played, so a refusal must name a known word, or none.
        named = refusal and self.reading.spell(refusal[1] or refusal[2] or word, self.rules)
        if command in ("q", "quit", "exit"):
            raise EOFError
        if command in ("", "?", "h", "help"):
            self.show_help()
        elif command in ("u", "undo", "back"):
            self.undo()
        elif fix:
            self.fix(int(fix[1]), fix[2])
        elif named and (named == word or named in self.model.vocabulary.index):
            change = f"the refusal of {self.rules.upper(named)}"
            self.history.append(_Puzzle(self.puzzle.rows, self.puzzle.refused | {named}, change))
        else:
            self.add_row(reply, word)

    def read(self, reply: str, boards: int) -> tuple[str | None, list[str]]:
        """The word that a reply starts with, if any, and its colourings for up to `boards`."""
        parts = re.sub("[:,;|]", " ", reply).split() or [reply]
        word = self.reading.spell(parts[0], self.rules)
        # Some words are also colours, or a slip in typing them, so it takes two signs of a word.
        signs = sum(c.isalnum() and c not in "gybx012" for c in word) + (word in self.model.words)
        if len(parts) > boards:
            signs += 2 if self.rules.boards == 1 else 1
        played = None
        if signs > 1 and len(word) == self.rules.length:
            played, parts = clean_guess(self.model, word), parts[1:]
        if self.rules.boards == 1 and parts:
            parts = ["".join(parts)]
        return played, [self.read_colours(part.lower()) for part in parts]

    def read_colours(self, text: str) -> str:
        """As `G`, `Y` and `-`. An all-green row that lied ends with `?`."""
        if self.rules.game == "mastermind" and "b" in text:
            raise InputError("b could be black or blank: type g for a black peg, and - for none")
        code = code_of(
            text.rstrip("?"), self.rules.length, unordered=self.rules.marking == "counts"
        )
        colours = colours_of(code, self.rules.length)
        lied = self.rules.is_random and colours == self.solved and text.endswith("?")
        return colours + "?" * lied

    def spread(self, typed: list[str], boards: list[int]) -> Colours:
        """A row's colours on every board, from those of the unsolved ones."""
        if len(typed) != len(boards):
            raise InputError(f"That is {len(typed)} colourings, for {len(boards)} unsolved boards")
        return tuple(map(dict(zip(boards, typed, strict=True)).get, range(self.rules.boards)))

    def add_row(self, reply: str, word: str) -> None:
        rows, refused, _ = self.puzzle
        boards = self.unsolved(rows)
        played, typed = self.read(reply, len(boards))
        word, typed = played or word, typed if played else self.typed + typed
        if not word:
            raise InputError("Type the word that you played, and then its colours")
        if self.hard and not is_legal(word, rows, self.rules):
            raise InputError(
                f"Hard mode forbids {self.rules.upper(word)}: each green stays in its place, and "
                "each yellow is played again. If the game took it, fix the row that is wrong"
            )
        if len(typed) < len(boards):
            self.played, self.typed = word, typed
            if played and played not in self.model.vocabulary.index:
                notify(f"Taking {self.rules.upper(word)} as the word played; if not, type undo.")
            return
        row = word, self.spread(typed, boards)
        self.history.append(_Puzzle((*rows, row), refused, self.rules.upper(word)))
        print("  ", row_text(*row, self.rules))

    def fix(self, number: int, reply: str) -> None:
        old, refused, _ = self.puzzle
        if not 1 <= number <= len(old):
            raise InputError(f"There is no row {number} to fix")
        rows = old[: number - 1]
        played, typed = self.read(reply, len(self.unsolved(rows)))
        rows += ((played or old[number - 1][0], self.spread(typed, self.unsolved(rows))),)
        for word, colours in old[number:]:
            boards = self.unsolved(rows)
            if any(colours[board] is None for board in boards):
                raise InputError("Later rows have no colours for that board: undo them instead")
            if boards:
                rows += ((word, self.spread([colours[board] for board in boards], boards)),)
        self.history.append(_Puzzle(rows, refused, f"the fix of row {number}"))
        for row in rows:
            print("  ", row_text(*row, self.rules))

    def undo(self) -> None:
        if self.played:
            self.played, self.typed = None, []
        elif len(self.history) > 1:
            notify(f"Took back {self.history.pop().change}.")
        else:
            notify("There is nothing to undo.")

    def check_board(self, board: int) -> None:
        """If no answer fits a board, say what could explain that, and how to go on."""
        model, (rows, refused, _) = self.model, self.puzzle
        marked = [(word, str(colours[board]).rstrip("?")) for word, colours in rows]
        fitting = set(fitting_words(model, marked)) - refused
        if fitting - model.guess_only:
            return
        where = f"board {board + 1}" if self.rules.boards > 1 else "this board"
        if fitting:
            notify(f"Warning: only guess-only words fit {where}: {name_some(sorted(fitting))}.")
        else:
            notify(f"Warning: no word that the model knows fits {where}.")
        slips = likely_slips(model, marked)[:3]
        notify(f"{'A' if slips else 'No'} typing slip in one row would explain that.")
        for row, meant in slips:
            word, colours = rows[row]
            fixed = " ".join(filter(None, [*colours[:board], meant, *colours[board + 1 :]]))
            notify(
                f"  if row {row + 1}, {self.rules.upper(word)}, was {meant} and not "
                f"{colours[board]}, type: fix {row + 1} {fixed.lower()}"
            )
        notify(
            "If the board is right, the answer is new to the model. Go on: its guesses still find "
            "letters, and you can play your own word. Afterwards, add the answer with teach, "
            "or to your word list."
        )


def _ask(prompt: str) -> str:
    """The user's next reply. The end of the input is "quit"."""
    print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
    reply = ""
    try:
        reply = sys.stdin.readline()
    finally:
        if not (reply.endswith("\n") and sys.stdin.isatty()):  # no echo has ended the prompt's line
            notify("")
    return reply.strip() if reply else "quit"
