"""The dialogue of `assist`. Suggestions go to standard output, and the rest to standard error."""

import io
import re
import sys
from contextlib import suppress
from typing import NamedTuple

from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import InputError
from deap_wordle.game.feedback import MAX_GUESSES, WIN, code_of, colours_of
from deap_wordle.game.words import clean_word, is_word, name_some
from deap_wordle.policy.advice import fitting_words, is_legal, likely_slips, rank_guesses
from deap_wordle.policy.model import Model
from deap_wordle.runs.notices import tell_user

_HELP = """\
Play the suggested word and type its colours: g green, y yellow, - grey (gy--g).
GYBBG, 21002 and pasted squares work too. If you played another word, type it first
(crane gy--g). If the game does not take the word, type refused. To correct a row,
type fix, its number and its colours (fix 2 gy--g). Other replies: undo, help, quit."""
_REFUSALS = "refused?|rejected|reject|invalid|not in (?:the )?(?:word )?list|not a word|skip|no|n|r"
_REFUSAL = re.compile(rf"(?:([a-z]{{5}})\W+)?(?:{_REFUSALS})(?:\W+([a-z]{{5}}))?")

Row = tuple[str, str]


class _Puzzle(NamedTuple):
    grid: tuple[Row, ...] = ()
    refused: frozenset[str] = frozenset()
    change: str = ""  # what led here, for undo to name


class Assistant:
    """Suggests guesses for one puzzle."""

    def __init__(self, model: Model, *, hard: bool = False) -> None:
        self._model, self._hard = model, hard
        self._puzzle = _Puzzle()
        self._earlier: list[_Puzzle] = []
        self._played: str | None = None  # the user's own word, while it waits for its colours

    def run(self) -> None:
        """Talk until the puzzle ends, or the user or the input does."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        tell_user(_HELP)
        with suppress(EOFError):
            while len(before := self._puzzle.grid) < MAX_GUESSES:
                self._take_turn()
                grid = self._puzzle.grid
                if grid and code_of(grid[-1][1]) == WIN:
                    print(f"Solved in {len(grid)}.")
                    return
                if grid != before and len(grid) < MAX_GUESSES:
                    self._check_grid()
            print("Out of guesses.")

    def _take_turn(self) -> None:
        """Suggest a word, then ask until the puzzle has changed."""
        grid, refused, _ = before = self._puzzle
        guesses = rank_guesses(self._model, grid, top=4 + len(refused), hard=self._hard)
        if ranked := [word for word, _ in guesses if word not in refused][:4]:
            others = f"  (or {', '.join(ranked[1:])})" if ranked[1:] else ""
            print(f"Guess {len(grid) + 1}: {ranked[0].upper()}{others}", flush=True)
        else:
            allowed = " and hard mode allows" if self._hard else ""
            tell_user(
                f"The model has tried every word that it knows{allowed}. "
                "Type a word of your own and its colours, or undo."
            )
        self._played = None
        while self._puzzle is before:
            word = self._played or next(iter(ranked), None)
            prompt = f"colours for {word.upper()}" if word else "your word"
            print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
            reply = _read_reply()
            try:
                self._hear(reply.strip().lower() if reply else "quit", word)
            except InputError as error:
                tell_user(f"{error}. Try again.")

    def _hear(self, reply: str, word: str | None) -> None:
        if reply in ("q", "quit", "exit"):
            raise EOFError
        if reply in ("", "?", "h", "help"):
            tell_user(_HELP)
        elif reply in ("u", "undo", "back"):
            self._undo()
        elif refusal := _REFUSAL.fullmatch(reply):
            self._refuse(refusal[1] or refusal[2] or word)
        elif reply.split()[0].rstrip("0123456789:") == "fix":
            self._fix(reply.removeprefix("fix").strip())
        elif self._is_guess(reply):
            self._check_legal(reply)
            self._played = reply
            if reply not in self._model.vocabulary.index:
                tell_user(f"Taking {reply.upper()} as the word that you played; if not, type undo.")
        else:
            row = _read_row(reply, word)
            self._check_legal(row[0])
            self._change(grid=(*self._puzzle.grid, row), change=row[0].upper())
            print(f"   {tile_row(*row)}")

    def _is_guess(self, reply: str) -> bool:
        # Five letters with at most one that is no colour are colours, or a slip in typing them.
        strays = sum(letter not in "gybx" for letter in reply)
        return (is_word(reply) and strays > 1) or (strays == 1 and reply in self._model.words)

    def _check_legal(self, word: str) -> None:
        if self._hard and not is_legal(word, self._puzzle.grid):
            raise InputError(
                f"Hard mode forbids {word.upper()}: each green stays in its place, and each "
                "yellow is played again. If the game took it, fix the row that is wrong"
            )

    def _refuse(self, word: str | None) -> None:
        if word is None:
            raise InputError("There is no word to refuse")
        refused = self._puzzle.refused | {clean_word(word)}
        self._change(refused=refused, change=f"the refusal of {word.upper()}")

    def _fix(self, reply: str) -> None:
        grid = list(self._puzzle.grid)
        rows = [str(row + 1) for row in range(len(grid))]
        if reply[:1] not in rows:
            raise InputError(
                f"Name a row from 1 to {len(grid)} and its colours, as in fix 1 gy--g"
                if grid
                else "There is no row to fix"
            )
        place = rows.index(reply[0])
        grid[place] = _read_row(reply[1:], grid[place][0])
        if code_of(grid[place][1]) == WIN:
            del grid[place + 1 :]
        self._change(grid=tuple(grid), change=f"the fix of row {reply[0]}")
        print(*(f"   {tile_row(*row)}" for row in grid), sep="\n")

    def _change(
        self, change: str, grid: tuple[Row, ...] = (), refused: frozenset[str] = frozenset()
    ) -> None:
        self._earlier.append(old := self._puzzle)
        self._puzzle = _Puzzle(grid or old.grid, refused or old.refused, change)

    def _undo(self) -> None:
        if self._played:
            self._played = None
        elif self._earlier:
            tell_user(f"Took back {self._puzzle.change}.")
            self._puzzle = self._earlier.pop()
        else:
            tell_user("There is nothing to undo.")

    def _check_grid(self) -> None:
        """If no answer fits, say what could explain that, and how to go on."""
        model, (grid, refused, _) = self._model, self._puzzle
        fitting = [word for word in fitting_words(model, grid) if word not in refused]
        if any(word not in model.guess_only for word in fitting):
            return
        if fitting:
            lines = [f"Warning: only guess-only words fit this grid: {name_some(fitting)}."]
        else:
            lines = ["Warning: no word that the model knows fits this grid."]
        if slips := likely_slips(model, grid):
            lines.append("A typing slip in one row would explain that:")
            lines += [
                f"  if row {row + 1}, {grid[row][0].upper()}, was {colours} and not "
                f"{grid[row][1]}, type: fix {row + 1} {colours.lower()}"
                for row, colours in slips[:3]
            ]
        else:
            lines.append("No typing slip in one row would explain that.")
        lines.append(
            "If the grid is right, the answer is new to the model. Go on: its guesses still find "
            "letters, and you can play your own word. Afterwards, add the answer with teach."
        )
        tell_user("\n".join(lines))


def _read_row(reply: str, word: str | None) -> Row:
    """Colours, which are those of `word` unless another stands before them."""
    first, *rest = reply.replace(":", " ").replace(",", " ").split() or [""]
    if rest and is_word(first):
        word, reply = first, "".join(rest)
    if word is None:
        raise InputError("Type the word that you played, and then its colours")
    return word, colours_of(code_of(reply.strip(": ")))


def _read_reply() -> str:
    reply = ""
    try:
        return (reply := sys.stdin.readline())
    finally:
        if not (reply.endswith("\n") and sys.stdin.isatty()):  # no echo has ended the prompt's line
            tell_user("")
