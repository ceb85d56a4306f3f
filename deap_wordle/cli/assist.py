"""The dialogue of `assist`. Suggestions go to standard output, and the rest to standard error."""

import io
import sys
from contextlib import suppress

from deap_wordle.cli.tiles import tile_row
from deap_wordle.errors import InputError
from deap_wordle.game.feedback import MAX_GUESSES, WIN, code_of, colours_of
from deap_wordle.game.words import is_word
from deap_wordle.policy.advice import fitting_words, rank_guesses
from deap_wordle.policy.model import Model
from deap_wordle.runs.recorder import tell_user

_HELP = """\
Play the suggested word and type its colours: g green, y yellow, - grey (gy--g).
GYBBG, 21002 and pasted squares work too. If you played another word, type it first
(crane gy--g). Other replies: undo, help, quit."""


class Assistant:
    """Suggests guesses for one puzzle."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._grid: list[tuple[str, str]] = []
        self._played: str | None = None  # the user's own word, while it waits for its colours

    def run(self) -> None:
        """Talk until the puzzle ends, or the user or the input does."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        tell_user(_HELP)
        with suppress(EOFError):
            while len(self._grid) < MAX_GUESSES:
                self._take_turn()
                if self._grid and code_of(self._grid[-1][1]) == WIN:
                    print(f"Solved in {len(self._grid)}.")
                    return
                if len(self._grid) < MAX_GUESSES and not fitting_words(self._model, self._grid):
                    tell_user(
                        "Warning: no word that the model knows fits this grid. If a colour is "
                        "wrong, type undo; if not, the model needs the answer from teach."
                    )
            print("Out of guesses.")

    def _take_turn(self) -> None:
        """Suggest a word, then ask until the grid has changed."""
        ranked = [word for word, _ in rank_guesses(self._model, self._grid, top=4)]
        if not ranked:
            tell_user("The model has played every word that it knows.")
            raise EOFError
        others = f"  (or {', '.join(ranked[1:])})" if ranked[1:] else ""
        print(f"Guess {len(self._grid) + 1}: {ranked[0].upper()}{others}", flush=True)
        self._played, before = None, len(self._grid)
        while len(self._grid) == before:
            word = self._played or ranked[0]
            print(f"colours for {word.upper()}> ", end="", file=sys.stderr, flush=True)
            reply = _read_reply()
            try:
                self._hear(reply.strip().lower() if reply else "quit", word)
            except InputError as error:
                tell_user(f"{error}. Try again.")

    def _hear(self, reply: str, word: str) -> None:
        if reply in ("q", "quit", "exit"):
            raise EOFError
        if reply in ("", "?", "h", "help"):
            tell_user(_HELP)
        elif reply in ("u", "undo", "back"):
            self._undo()
        elif self._is_guess(reply):
            self._played = reply
            if reply not in self._model.vocabulary.index:
                tell_user(f"Taking {reply.upper()} as the word that you played; if not, type undo.")
        else:
            first, *rest = reply.replace(":", " ").replace(",", " ").split() or [""]
            if rest and is_word(first):
                word, reply = first, "".join(rest)
            self._grid.append((word, colours_of(code_of(reply))))
            print(f"   {tile_row(*self._grid[-1])}")

    def _is_guess(self, reply: str) -> bool:
        # Five letters with at most one that is no colour are colours, or a slip in typing them.
        strays = sum(letter not in "gybx" for letter in reply)
        return (is_word(reply) and strays > 1) or (strays == 1 and reply in self._model.words)

    def _undo(self) -> None:
        if self._played:
            self._played = None
        elif self._grid:
            tell_user(f"Took back {self._grid.pop()[0].upper()}.")
        else:
            tell_user("There is nothing to undo.")


def _read_reply() -> str:
    reply = ""
    try:
        return (reply := sys.stdin.readline())
    finally:
        if not (reply.endswith("\n") and sys.stdin.isatty()):  # no echo has ended the prompt's line
            tell_user("")
