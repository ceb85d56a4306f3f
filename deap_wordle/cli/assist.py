"""The dialogue of `assist`. Suggestions go to standard output, and the rest to standard error."""

import re
import sys
from argparse import Namespace
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from deap_wordle.cli.text import Colours, row_text
from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.feedback import code_of, colours_of
from deap_wordle.game.rules import Rules
from deap_wordle.policy.advice import clean_guess, fitting_words, likely_slips, rank_guesses
from deap_wordle.policy.model import Model
from deap_wordle.workflows.inputs import open_player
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

#: Each guess, and its colours on the boards that were unsolved, by the board's number from 1.
Rows = list[tuple[str, dict[int, str]]]


def assist(args: Namespace, settings: Settings) -> None:
    """get suggestions for a real puzzle"""
    model, _ = open_player(args.model, settings, adapts=bool(settings.words))
    with suppress(EOFError):
        _Assistant(model, settings).run()


class _Assistant:
    """Suggests guesses for one puzzle, until it ends or the input does."""

    def __init__(self, model: Model, settings: Settings) -> None:
        self.model, self.rules, self.hard = model, model.rules, settings.hard
        self.spell = partial(settings.reading().spell, rules=model.rules)
        self.rules.check_hard(self.hard)
        # The rows and the refused words after each change, for undo.
        self.history: list[tuple[Rows, set[str]]] = [([], set())]
        # The row that is being typed: the user's own word, and the colours of its first boards.
        self.played = ""
        self.typed = list[str]()

    def run(self) -> None:
        self.show_help()
        rows: Rows = []
        while self.unsolved(rows) and len(rows) < self.rules.turns:
            for board in self.unsolved(rows):
                self.check_board(board)
            self.take_turn()
            rows = self.history[-1][0]
        print("Out of guesses." if self.unsolved(rows) else f"Solved in {len(rows)}.")

    def unsolved(self, rows: Rows) -> list[int]:
        last = rows[-1][1] if rows else dict.fromkeys(range(1, self.rules.boards + 1), "?")
        return [board for board, colours in last.items() if colours.strip("G")]

    def cells(self, colours: dict[int, str]) -> Colours:
        return tuple(colours.get(n + 1, "").rstrip("?") or None for n in range(self.rules.boards))

    def take_turn(self) -> None:
        """Suggest a word, then ask until the puzzle has changed."""
        rows, refused = before = self.history[-1]
        grid = [(word, self.cells(colours)) for word, colours in rows]
        guesses = rank_guesses(self.model, grid, top=_SHOWN + len(refused), hard=self.hard)
        best, *others = [word for word, _ in guesses if word not in refused][:_SHOWN] or [""]
        if best:
            also = f"  (or {', '.join(others)})" if others else ""
            print(f"Guess {len(rows) + 1}: {self.rules.upper(best)}{also}", flush=True)
        else:
            notify("The model has tried every word that it may. Type a word of your own, or undo.")
        self.played = ""
        self.typed = []
        while self.history[-1] is before:
            word = self.played or best
            prompt = f"colours for {self.rules.upper(word)}" if word else "your word"
            if self.rules.boards > 1:
                prompt += f" on boards {self.unsolved(rows)[len(self.typed) :]}"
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
        rows, refused = self.history[-1]
        command, fix, refusal = reply.lower(), _FIX.fullmatch(reply), _REFUSAL.fullmatch(reply)
        # "skip" may be the word that was played, so a refusal must name a known word, or none.
        named = refusal and self.spell(refusal[1] or refusal[2] or word)
        if command in ("q", "quit", "exit"):
            raise EOFError
        if command in ("", "?", "h", "help"):
            self.show_help()
        elif command in ("u", "undo", "back"):
            self.undo()
        elif fix:
            rows = self.fixed(rows, int(fix[1]), fix[2])
            self.history.append((rows, refused))
            self.show(rows)
        elif named in self.model.words:
            self.history.append((rows, refused | {named}))
        else:
            self.add_row(reply, word)

    def undo(self) -> None:
        if self.played:
            self.played = ""
            self.typed = []
        elif len(self.history) > 1:
            self.history.pop()
            self.show(self.history[-1][0])
        else:
            notify("There is nothing to undo.")

    def add_row(self, reply: str, word: str) -> None:
        rows, refused = self.history[-1]
        boards = self.unsolved(rows)
        played, typed = self.read(reply, len(boards))
        word = played or word
        typed = typed if played else self.typed + typed
        if not word:
            raise InputError("Type the word that you played, and then its colours")
        if len(typed) < len(boards):
            self.played = word
            self.typed = typed
        else:
            row = word, _by_board(boards, typed)
            self.history.append(([*rows, row], refused))
            self.show([row])

    def fixed(self, old: Rows, number: int, reply: str) -> Rows:
        """The rows, with one typed again. Those after it lose the boards that it solves."""
        if not 1 <= number <= len(old):
            raise InputError(f"There is no row {number} to fix")
        *rows, (word, colours) = old[:number]
        played, typed = self.read(reply, len(colours))
        rows.append((played or word, _by_board(colours, typed)))
        for word, colours in old[number:]:
            boards = self.unsolved(rows)
            if not set(boards) <= set(colours):
                raise InputError("Later rows have no colours for that board: undo them instead")
            if boards:
                rows.append((word, {board: colours[board] for board in boards}))
        return rows

    def show(self, rows: Rows) -> None:
        for word, colours in rows:
            print("  ", row_text(word, self.cells(colours), self.rules))

    def read(self, reply: str, boards: int) -> tuple[str, list[str]]:
        """The word that a reply starts with, or "", and its colourings for up to `boards`."""
        parts = re.sub("[:,;|]", " ", reply).split() or [reply]
        word = self.spell(parts[0])
        played = ""
        # Some words are also colours, or a slip in typing them, so it takes two signs of a word.
        signs = sum(c.isalnum() and c not in "gybx012" for c in word) + (word in self.model.words)
        if len(parts) > boards:
            signs += 2 if self.rules.boards == 1 else 1
        if signs > 1 and len(word) == self.rules.length:
            played = clean_guess(self.model, word)
            parts = parts[1:]
        if self.rules.boards == 1 and parts:
            parts = ["".join(parts)]
        return played, [_colours(part.lower(), self.rules) for part in parts]

    def check_board(self, board: int) -> None:
        """If no answer fits a board, say what could explain that, and how to go on."""
        rows, refused = self.history[-1]
        marked = [(word, colours[board].rstrip("?")) for word, colours in rows]
        if set(fitting_words(self.model, marked)) - refused - self.model.guess_only:
            return
        notify(f"Warning: no answer that the model knows fits board {board}.")
        for row, meant in likely_slips(self.model, marked)[:3]:
            word, colours = rows[row]
            fixed = " ".join((colours | {board: meant}).values())
            notify(
                f"  if row {row + 1}, {self.rules.upper(word)}, was {meant} and not "
                f"{colours[board]}, type: fix {row + 1} {fixed.lower()}"
            )
        notify(
            "If the board is right, the answer is new to the model. Go on: its guesses still find "
            "letters, and you can play your own word. Afterwards, add the answer with teach, "
            "or to your word list."
        )


def _colours(text: str, rules: Rules) -> str:
    """Typed colours, as `G`, `Y` and `-`. Where colours can lie, a closing `?` is kept."""
    if rules.game == "mastermind" and "b" in text:
        raise InputError("b could be black or blank: type g for a black peg, and - for none")
    code = code_of(text.rstrip("?"), rules.length, unordered=rules.marking == "counts")
    return colours_of(code, rules.length) + "?" * (rules.is_random and text.endswith("?"))


def _by_board(boards: Collection[int], typed: list[str]) -> dict[int, str]:
    if len(typed) != len(boards):
        raise InputError(f"That is {len(typed)} colourings, for {len(boards)} unsolved boards")
    return dict(zip(boards, typed, strict=True))


def _ask(prompt: str) -> str:
    """The user's next reply. The end of the input is "quit"."""
    print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
    reply = sys.stdin.readline()
    if not (reply and sys.stdin.isatty()):  # no echo has ended the prompt's line
        notify("")
    return reply.strip() if reply else "quit"
