"""A user's own marking, and the luck that random markings draw on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NoReturn

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError

MARKINGS = "wordle", "fibble", "counts"

Luck = NDArray[np.uint64]
#: Colours (games, length) from the letters of guesses and answers (games, length), and a generator.
MarkingFunction = Callable[[NDArray[np.intp], NDArray[np.intp], np.random.Generator], ArrayLike]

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
        trial, rng = OwnMarking(name, function), np.random.default_rng(0)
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

    def colours(self, guesses: Any, answers: Any, luck: Luck) -> NDArray[np.intp]:
        """The colours (rows, length) of letters (rows, length), each by its own luck (rows,)."""
        colours = None if self.is_random else self._batch(guesses, answers)
        if colours is not None:
            return colours
        # In a batch, a row's draws would depend on the rows before it. Models often play one row.
        rows = np.column_stack([luck.view(np.int64), guesses, answers])
        _, firsts, inverse = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        rng, marked = np.random.default_rng(0), []
        start = rng.bit_generator.state
        for row in firsts:
            rng.bit_generator.state = start
            rng.bit_generator.advance(int(luck[row]))  # type: ignore[attr-defined]
            marked.append(self(guesses[[row]], answers[[row]], rng))
        return np.concatenate(marked)[inverse.ravel()]

    def _batch(self, guesses: Any, answers: Any) -> NDArray[np.intp] | None:
        """The colours from one call, or None if the function drew random numbers."""
        rng = np.random.default_rng(0)
        start = rng.bit_generator.state
        colours = self(guesses.copy(), answers.copy(), rng)
        return colours if rng.bit_generator.state == start else None

    def __call__(self, guesses: Any, answers: Any, rng: np.random.Generator) -> NDArray[np.intp]:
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
