"""The rules of a game, a user's own marking, and the games that have names."""

import string
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import product
from typing import Any, NoReturn

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.game import letters
from deap_wordle.typing import Ints, Rng, Values, Words

MARKINGS = "wordle", "fibble", "counts"

Luck = NDArray[np.uint64]
#: Colours (games, length) from the letters of guesses and answers (games, length), and a generator.
MarkingFunction = Callable[[Ints, Ints, Rng], ArrayLike]

_TRIALS = 200  # rows on which a user's marking is checked


def mixed(luck: ArrayLike, step: ArrayLike) -> Luck:
    """New luck from some luck and a number, in shapes that broadcast. The hash is SplitMix64's."""
    with np.errstate(over="ignore"):
        bits = np.asarray(step).astype(np.uint64) + np.uint64(1)
        bits = bits * 0x9E3779B97F4A7C15 + np.asarray(luck).astype(np.uint64)
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return np.asarray(bits ^ bits >> 31)


@dataclass(frozen=True)
class OwnMarking:
    """A user's marking. Made from a name alone, as a file gives it, it refuses to mark."""

    name: str
    function: MarkingFunction | None = field(default=None, compare=False, repr=False)
    is_random: bool = field(default=False, repr=False)
    #: Of its colours on the trial rows. Nearly any edit of the function changes it.
    digest: str = field(default="", repr=False)
    #: The function's `id` where it was given, which its copies on workers keep.
    origin: int = field(default=0, repr=False)

    @staticmethod
    def of(function: MarkingFunction, length: int, letters: int) -> "OwnMarking":
        """The marking, once it has been tried on random rows of so many letters."""
        name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
        if name in MARKINGS or not name.isidentifier():
            name = f"own {name.strip('<>')}"
        trial = OwnMarking(name, function)
        rng = np.random.default_rng(0)
        guesses, answers = rng.integers(letters, size=(2, _TRIALS, length))
        answers = np.where(rng.random(guesses.shape) < 0.3, guesses, answers)
        luck = mixed(0, np.arange(_TRIALS))
        try:
            colours = trial.colours(guesses, answers, luck)
        except TypeError as error:
            raise InputError(
                f"the marking {name} must take (guesses, answers, rng): {error}"
            ) from error
        if (trial.colours(guesses[::-1], answers[::-1], luck[::-1])[::-1] != colours).any():
            raise InputError(
                f"the marking {name} gave a row other colours the second time: it must mark each "
                "row by itself, and draw only from the rng that it is given"
            )
        digest = sha256(colours.astype(np.uint8).tobytes()).hexdigest()[:16]
        return OwnMarking(
            name, function, trial._batch(guesses, answers) is None, digest, id(function)
        )

    def colours(self, guesses: Any, answers: Any, luck: Luck) -> Ints:
        """The colours (rows, length) of letters (rows, length), each by its own luck (rows,)."""
        colours = None if self.is_random else self._batch(guesses, answers)
        if colours is not None:
            return colours
        # In a batch, a row's draws would depend on the rows before it. Models often play one row.
        rows = np.column_stack([luck.view(np.int64), guesses, answers])
        _, firsts, inverse = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        rng = np.random.default_rng(0)
        marked = []
        start = rng.bit_generator.state
        for row in firsts:
            rng.bit_generator.state = start
            rng.bit_generator.advance(int(luck[row]))  # type: ignore[attr-defined]
            marked.append(self(guesses[[row]], answers[[row]], rng))
        return np.concatenate(marked)[inverse.ravel()]

    def _batch(self, guesses: Any, answers: Any) -> Ints | None:
        """The colours from one call, or None if the function drew random numbers."""
        rng = np.random.default_rng(0)
        start = rng.bit_generator.state
        colours = self(guesses.copy(), answers.copy(), rng)
        return colours if rng.bit_generator.state == start else None

    def __call__(self, guesses: Any, answers: Any, rng: Rng) -> Ints:
        """The function's colours, checked."""
        if self.function is None:
            self.refuse()
        colours = np.asarray(self.function(guesses, answers, rng))
        if colours.shape != guesses.shape:
            raise InputError(
                f"the marking {self.name} must return shape {guesses.shape}, which is (games, "
                f"length), not {colours.shape}"
            )
        if colours.dtype == bool or not ((colours == 0) | (colours == 1) | (colours == 2)).all():
            raise InputError(
                f"the marking {self.name} must return only 0 (green), 1 (yellow) and 2 (grey), "
                f"not {np.unique(colours).tolist()!r:.60}"
            )
        return colours.astype(np.intp)

    def refuse(self, path: object = None) -> NoReturn:
        """Say how to supply the function."""
        raise InputError(
            f"{path or 'the model'}: its marking, {self.name!r}, is not one of deap-wordle's: load "
            "it in Python with the function, as in load_model(path, marking=your_marking)"
        )

    def __getstate__(self) -> bytes:
        return bytes(cloudpickle.dumps(vars(self)))  # plain pickle cannot send a lambda to a worker

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state))

    def __str__(self) -> str:
        return self.name


TURNS = range(2, 21)
BOARDS = range(1, 17)

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"


@dataclass(frozen=True)
class Rules:
    """A guessing game: words of `length` letters from `alphabet`, found within `turns` guesses.

    A length is from 3 to 12, and the turns from 2 to 20. An alphabet has up to 128 characters, in
    any order and case, and may use ranges, as in `"a-zäöüß"`. It is kept sorted and in lower case.

    Each guess goes to all of up to 16 `boards`, which have different answers. The `marking` colours
    it: `"wordle"`, `"fibble"`, `"counts"`, or a function `(guesses, answers, rng)` that turns
    letters (games, length) into colours: 0 for green, 1 for yellow and 2 for grey. Guessing a
    board's answer solves it, whatever the marking says.
    """

    length: int = 5
    alphabet: str = letters.A_TO_Z
    turns: int = 6
    marking: str | MarkingFunction = "wordle"
    boards: int = 1

    def __post_init__(self) -> None:
        for name, span in ("length", letters.LENGTHS), ("turns", TURNS), ("boards", BOARDS):
            check_number(name, getattr(self, name), span[0], span[-1])
            object.__setattr__(self, name, int(getattr(self, name)))
        object.__setattr__(self, "alphabet", letters.sorted_letters(self.alphabet))
        if self.turns < self.boards:
            raise InputError(f"{self.boards} boards cannot be solved in {self.turns} turns")
        if not callable(self.marking):
            check_choice("marking, if it is no function,", self.marking, MARKINGS)
        elif not isinstance(self.marking, OwnMarking):
            own = OwnMarking.of(self.marking, self.length, len(self.alphabet))
            object.__setattr__(self, "marking", own)

    @classmethod
    def of(cls, words: Words, turns: int = 6) -> "Rules":
        """The rules that a list of words implies: their commonest length, and their letters.

        Letters that are all from a to z, or all digits, stand for the whole of that alphabet.
        """
        return cls(*letters.implied_form(words), turns)

    @classmethod
    def named(cls, game: str) -> "Rules":
        """The rules of a game such as `"quordle"`. `dataclasses.replace` changes any of them."""
        check_choice("game", game, NAMED_GAMES)
        return NAMED_GAMES[game]

    def with_letters(self, other: "Rules") -> "Rules":
        """This game, on words of the other's length and alphabet."""
        return replace(self, length=other.length, alphabet=other.alphabet)

    def as_json(self) -> Values:
        """Plain values that `from_json` reads. A user's marking is only named."""
        return vars(self) | {"marking": str(self.marking)}

    @classmethod
    def from_json(cls, saved: Values, marking: Any = None) -> "Rules":
        """The inverse of `as_json`. A user's marking cannot mark unless it is given again."""
        rules = cls(saved["length"], saved["alphabet"], saved["turns"], boards=saved["boards"])
        name = saved["marking"]
        if not isinstance(name, str) or not name.isprintable():
            raise InputError(f"{name!r:.40} is not the name of a marking")
        if marking is not None:
            given = replace(rules, marking=marking)
            if str(given.marking) == name:
                return given
        return replace(rules, marking=name if name in MARKINGS else OwnMarking(name))

    @property
    def game(self) -> str:
        """A plain name for figures: "wordle", "quordle", "fibble on 2 boards"."""
        name = str(self.marking)
        if replace(MASTERMIND, turns=self.turns, boards=self.boards) == self:
            name = "mastermind"
        if self.boards == 1:
            return name
        for known, rules in NAMED_GAMES.items():
            if (rules.marking, rules.boards) == (self.marking, self.boards):
                return known
        return f"{name} on {self.boards} boards"

    @property
    def is_wordle(self) -> bool:
        """Whether there is one board, with Wordle's marking."""
        return self.marking == "wordle" and self.boards == 1

    @property
    def is_random(self) -> bool:
        """Whether the marking draws random numbers."""
        return self.marking == "fibble" or not self.is_predictable

    @property
    def can_lie(self) -> bool:
        """Whether the colours may be other than Wordle's, in some order."""
        return self.marking not in ("wordle", "counts")

    @property
    def is_predictable(self) -> bool:
        """Whether a row's possible colours are known, as they are but for a user's random ones."""
        return not getattr(self.marking, "is_random", False)

    @property
    def can_mark(self) -> bool:
        """False if the marking is a user's that a file named, and it was not given again."""
        return getattr(self.marking, "function", True) is not None

    def check_hard(self, hard: bool = True) -> None:
        """Raise an error if hard mode is asked for and these rules have none."""
        if hard and not self.is_wordle:
            raise InputError(
                f"{self.game} has no hard mode: that needs one board with Wordle's marking, or "
                "it could forbid an answer"
            )

    @property
    def loss(self) -> int:
        """The number of guesses that a lost game counts as."""
        return self.turns + 1

    @property
    def codes(self) -> int:
        """The number of colour codes."""
        return int(3**self.length)

    @property
    def features(self) -> int:
        """The number of features that words can have: see `words.features`."""
        return 1 + 2 * self.length * len(self.alphabet)

    @property
    def word_form(self) -> str:
        """What a word is, for a message: "five letters from a to z"."""
        if self.alphabet == string.digits:
            return f"{in_words(self.length)} digits"
        shown = "a to z" if self.alphabet == letters.A_TO_Z else repr(self.alphabet)
        return f"{in_words(self.length)} letters from {shown}"

    def lower(self, text: str) -> str:
        """The text as these rules spell it: in lower case, with its accents composed."""
        return letters.lower_in(self.alphabet, text)

    def upper(self, word: str) -> str:
        """A word in capitals, one for each letter: `ß` stays, and a Turkish `i` keeps its dot."""
        word = word.replace("i", "İ") if letters.is_turkish(self.alphabet) else word
        return "".join(c.upper() if len(c.upper()) == 1 else c for c in word)

    def is_word(self, text: str) -> bool:
        """Whether the text, in either case, is a word under these rules."""
        word = self.lower(text)
        return len(word) == self.length and not word.strip(self.alphabet)


def in_words(number: int) -> str:
    """A length or a number of turns, spelled out up to twelve."""
    return _NUMBERS.split()[number] if number <= 12 else str(number)


def all_codes(rules: Rules) -> list[str]:
    """Every word that the rules allow, as in Mastermind."""
    return ["".join(pegs) for pegs in product(rules.alphabet, repeat=rules.length)]


#: Five letters from a to z, in six turns.
STANDARD = Rules()
MASTERMIND = Rules(4, "a-f", 10, "counts")
NAMED_GAMES = {
    "wordle": STANDARD,
    "dordle": Rules(turns=7, boards=2),
    "quordle": Rules(turns=9, boards=4),
    "octordle": Rules(turns=13, boards=8),
    "fibble": Rules(turns=9, marking="fibble"),
    "counts": Rules(turns=8, marking="counts"),
    "mastermind": MASTERMIND,
}
