"""The dialogue of `assist`. Suggestions go to standard output, and the rest to standard error."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import InputError
from deap_wordle.game.feedback import code_of, colours_of
from deap_wordle.game.words import clean_word, name_some
from deap_wordle.policy.advice import fitting_words, is_legal, likely_slips, rank_guesses
from deap_wordle.policy.model import Model
from deap_wordle.runs.notices import tell_user

_HELP = """\
Play the suggested word and type its colours: g green, y yellow, - grey ({colours}).
{0}, {1} and pasted squares work too. If you played another word, type it first
({word} {colours}). If the game does not take the word, type refused. To correct a row,
type fix, its number and its colours (fix 2 {colours}). Other replies: undo, help, quit."""
_REFUSALS = "refused?|rejected|reject|invalid|not in (?:the )?(?:word )?list|not a word|skip|no|n|r"
_REFUSAL = re.compile(rf"(?i)(?:([^\s,:]+)\W+)??(?:{_REFUSALS})(?:\W+(\S+))?")

Row = tuple[str, str]


class _Puzzle(NamedTuple):
    board: tuple[Row, ...] = ()
    refused: frozenset[str] = frozenset()
    change: str = ""  # what led here, for undo to name


class Assistant:
    """Suggests guesses for one puzzle. `spell` writes a typed word as the model does."""

    def __init__(self, model: Model, spell: Callable[[str], str], *, hard: bool = False) -> None:
        self._model, self._rules, self._spell, self._hard = model, model.rules, spell, hard
        self._puzzle = _Puzzle()
        self._earlier: list[_Puzzle] = []
        self._played: str | None = None  # the user's own word, while it waits for its colours

    def run(self) -> None:
        """Talk until the puzzle ends, or the user or the input does."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        tell_user(self._help())
        with suppress(EOFError):
            while len(before := self._puzzle.board) < self._rules.turns:
                self._take_turn()
                board = self._puzzle.board
                if board and _is_won(board[-1]):
                    print(f"Solved in {len(board)}.")
                    return
                if board != before and len(board) < self._rules.turns:
                    self._check_board()
            print("Out of guesses.")

    def _take_turn(self) -> None:
        """Suggest a word, then ask until the puzzle has changed."""
        board, refused, _ = before = self._puzzle
        guesses = rank_guesses(self._model, board, top=4 + len(refused), hard=self._hard)
        if ranked := [word for word, _ in guesses if word not in refused][:4]:
            others = f"  (or {', '.join(ranked[1:])})" if ranked[1:] else ""
            print(f"Guess {len(board) + 1}: {self._rules.upper(ranked[0])}{others}", flush=True)
        else:
            allowed = " and hard mode allows" if self._hard else ""
            tell_user(
                f"The model has tried every word that it knows{allowed}. "
                "Type a word of your own and its colours, or undo."
            )
        self._played = None
        while self._puzzle is before:
            word = self._played or next(iter(ranked), None)
            prompt = f"colours for {self._rules.upper(word)}" if word else "your word"
            print(f"{prompt}> ", end="", file=sys.stderr, flush=True)
            reply = _read_reply()
            try:
                self._hear(reply.strip() if reply else "quit", word)
            except InputError as error:
                tell_user(f"{error}. Try again.")

    def _help(self) -> str:
        colours = ("gy--g" * 3)[: self._rules.length]
        others = (colours.translate(str.maketrans("gy-", symbols)) for symbols in ("GYB", "210"))
        word = "crane" if self._rules.is_word("crane") else self._model.words[0]
        return _HELP.format(*others, colours=colours, word=word)

    def _hear(self, reply: str, word: str | None) -> None:
        command, spelled = reply.lower(), self._spell(reply)
        if command in ("q", "quit", "exit"):
            raise EOFError
        if command in ("", "?", "h", "help"):
            tell_user(self._help())
        elif command in ("u", "undo", "back"):
            self._undo()
        elif self._is_row(reply):  # first, since "skip" or "fix" may be the word that was played
            self._add_row(reply, word)
        elif (refusal := _REFUSAL.fullmatch(reply)) and all(
            map(self._is_word, named := [*filter(None, refusal.groups())])
        ):
            self._refuse(self._spell(named[0]) if named else word)
        elif command.split()[0].rstrip("0123456789:") == "fix":
            self._fix(reply[len("fix") :].strip())
        elif self._is_guess(spelled):
            self._check_legal(spelled)
            self._played = spelled
            if spelled not in self._model.vocabulary.index:
                shown = self._rules.upper(spelled)
                tell_user(f"Taking {shown} as the word that you played; if not, type undo.")
        else:
            self._add_row(reply, word)

    def _is_word(self, text: str) -> bool:
        return self._rules.is_word(self._spell(text))

    def _is_guess(self, reply: str) -> bool:
        # With at most one letter that is no colour, it is colours, or a slip in typing them.
        strays = sum(letter not in "gybx012" for letter in reply)
        return (self._is_word(reply) and strays > 1) or (strays == 1 and reply in self._model.words)

    def _is_row(self, reply: str) -> bool:
        """Whether it is a word and then its colours."""
        with suppress(InputError):
            return bool(self._read_row(reply, None))
        return False

    def _read_row(self, reply: str, word: str | None) -> Row:
        """Colours, which are those of `word` unless another stands before them."""
        first, *rest = reply.replace(":", " ").replace(",", " ").split() or [""]
        first = self._spell(first)
        if rest and (
            self._is_word(first) or (first.isalpha() and len(first) == self._rules.length)
        ):
            word, reply = clean_word(first, self._rules), "".join(rest)
        if word is None:
            raise InputError("Type the word that you played, and then its colours")
        length = self._rules.length
        return word, colours_of(code_of(reply.lower().strip(": "), length), length)

    def _add_row(self, reply: str, word: str | None) -> None:
        row = self._read_row(reply, word)
        self._check_legal(row[0])
        self._change(board=(*self._puzzle.board, row), change=self._rules.upper(row[0]))
        print(f"   {tile_row(*row, self._rules)}")

    def _check_legal(self, word: str) -> None:
        if self._hard and not is_legal(word, self._puzzle.board, self._rules):
            raise InputError(
                f"Hard mode forbids {self._rules.upper(word)}: each green stays in its place, and "
                "each yellow is played again. If the game took it, fix the row that is wrong"
            )

    def _refuse(self, word: str | None) -> None:
        if word is None:
            raise InputError("There is no word to refuse")
        refused = self._puzzle.refused | {word}
        self._change(refused=refused, change=f"the refusal of {self._rules.upper(word)}")

    def _fix(self, reply: str) -> None:
        board = list(self._puzzle.board)
        rows = [str(row + 1) for row in range(len(board))]
        number = reply[:2] if reply[:2] in rows and not reply[2:3].isdigit() else reply[:1]
        if number not in rows:
            raise InputError(
                f"Name a row from 1 to {len(board)} and its colours, as in fix 1 {board[0][1]}"
                if board
                else "There is no row to fix"
            )
        place = rows.index(number)
        board[place] = self._read_row(reply[len(number) :], board[place][0])
        if _is_won(board[place]):
            del board[place + 1 :]
        self._change(board=tuple(board), change=f"the fix of row {number}")
        print(*(f"   {tile_row(*row, self._rules)}" for row in board), sep="\n")

    def _change(
        self, change: str, board: tuple[Row, ...] = (), refused: frozenset[str] = frozenset()
    ) -> None:
        self._earlier.append(old := self._puzzle)
        self._puzzle = _Puzzle(board or old.board, refused or old.refused, change)

    def _undo(self) -> None:
        if self._played:
            self._played = None
        elif self._earlier:
            tell_user(f"Took back {self._puzzle.change}.")
            self._puzzle = self._earlier.pop()
        else:
            tell_user("There is nothing to undo.")

    def _check_board(self) -> None:
        """If no answer fits, say what could explain that, and how to go on."""
        model, (board, refused, _) = self._model, self._puzzle
        fitting = [word for word in fitting_words(model, board) if word not in refused]
        if any(word not in model.guess_only for word in fitting):
            return
        if fitting:
            lines = [f"Warning: only guess-only words fit this board: {name_some(fitting)}."]
        else:
            lines = ["Warning: no word that the model knows fits this board."]
        if slips := likely_slips(model, board):
            lines.append("A typing slip in one row would explain that:")
            lines += [
                f"  if row {row + 1}, {self._rules.upper(board[row][0])}, was {colours} and not "
                f"{board[row][1]}, type: fix {row + 1} {colours.lower()}"
                for row, colours in slips[:3]
            ]
        else:
            lines.append("No typing slip in one row would explain that.")
        lines.append(
            "If the board is right, the answer is new to the model. Go on: its guesses still find "
            "letters, and you can play your own word. Afterwards, add the answer with teach, "
            "or to your word list."
        )
        tell_user("\n".join(lines))


def _is_won(row: Row) -> bool:
    return set(row[1]) == {"G"}


def _read_reply() -> str:
    reply = ""
    try:
        return (reply := sys.stdin.readline())
    finally:
        if not (reply.endswith("\n") and sys.stdin.isatty()):  # no echo has ended the prompt's line
            tell_user("")
