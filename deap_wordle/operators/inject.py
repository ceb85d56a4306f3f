"""Injection: a genome makes its own tail for each new word, from the word's hint boards.

A hint function takes a word and returns its boards, each a list of guesses that give it away. They
are coloured as guesses at that word, and cut short if they would leave no turn to play. Every word
must get the same number of boards.

Each method puts the new words after the old ones, in place, and passes over words already known.
Weights and old tails never change. A word whose latent is not finite gets a tail of zeros, and a
tail of zeros stays so when lengths are normalised.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, combinations
from typing import Any, TypeVar

import numpy as np

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.operators.genome import forget_fitness
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.games import Boards
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread
from deap_wordle.typing import Doubles, Floats, Function, Ints, Words

Hints = Callable[[str], Sequence[Sequence[str]]]


def green_hint(word: str) -> list[list[str]]:
    """One board: the word itself, all green."""
    return [[word]]


def rotation_hints(word: str) -> list[list[str]]:
    """A board of one guess for each of the word's rotations, the all-green one first."""
    return [[_rotate(word, shift)] for shift in range(len(word))]


def anagram_hints(word: str) -> list[list[str]]:
    """Three boards of three anagrams: rotations, swaps of two letters, and a mix of both."""
    return [
        [_rotate(word, 1), _rotate(word, 2), _rotate(word, 3)],
        [_swap(word, 0, 1), _swap(word, 2, 3), _swap(word, 1, 4)],
        [_rotate(word, 4), _swap(word, 0, 2), _swap(word, 3, 4)],
    ]


def published_hints(word: str) -> list[list[str]]:
    """The published three boards: all-yellow left rotations, and the first two swaps, one each.

    A swap is of two unequal letters. A word with no all-yellow rotation, such as `mamma`, gets its
    first rotation instead, and one that has no swap gets itself.
    """
    rotations = list(dict.fromkeys(_rotate(word, shift) for shift in range(1, len(word))))
    yellow = [guess for guess in rotations if all(map(str.__ne__, guess, word))]
    pairs = combinations(range(len(word)), 2)
    swaps = [_swap(word, i, j) for i, j in pairs if word[i] != word[j]] + [word, word]
    return [yellow[:4] or rotations[:1], swaps[:1], swaps[1:2]]


_OURS = green_hint, rotation_hints, anagram_hints, published_hints


def hint_latents(model: Model, words: Words, *, hints: Hints = green_hint) -> Floats:
    """The mean latent on each word's hint boards: shape (words, latent size).

    The model need not know the words. The values after the letters' are `inject_raw`'s tail.
    """
    clean = tuple(clean_words(words, model.rules))
    if not clean:
        return np.empty((0, model.network.latent_size), np.float32)
    with one_thread():
        return np.array(hint_boards(clean, hints, model.rules).mean(model), np.float32)


def _rotate(word: str, shift: int) -> str:
    shift %= len(word)
    return word[shift:] + word[:shift]


def _swap(word: str, i: int, j: int) -> str:
    letters, i, j = list(word), i % len(word), j % len(word)
    letters[i], letters[j] = letters[j], letters[i]
    return "".join(letters)


class HintBoards:
    """Clean words' hint boards, coloured. Each word has `count` of them."""

    def __init__(self, words: tuple[str, ...], hints: Hints, rules: Rules) -> None:
        by_word = [list(hints(word)) for word in words]
        self.count = len(by_word[0])
        most = max(rules.turns, STANDARD.turns) - 1
        if not self.count or any(len(own) != self.count for own in by_word):
            raise InputError("a hint function must give every word the same number of boards")
        # For each board, the places of the words for which it is equally long, with those boards.
        self._groups: list[list[tuple[Ints, Boards]]] = []
        for boards in zip(*by_word, strict=True):
            lengths = np.array([0 if isinstance(one, str) else len(one) for one in boards])
            if lengths.min() < 1 or lengths.max() > most:
                raise InputError(f"a hint board must be a list of 1 to {most} guesses")
            rows = Vocabulary("".join(clean_words(chain(words, *boards), rules)), rules)
            starts = len(words) + lengths.cumsum() - lengths
            self._groups.append([])
            for length in np.unique(lengths):
                members = np.flatnonzero(lengths == length)
                guesses = starts[members, None] + np.arange(min(length, rules.turns - 1))
                codes = feedback_codes(rows, guesses, members[:, None])
                self._groups[-1].append((members, Boards(rows.letters[guesses], codes, rules)))

    def latents(self, model: Model, board: int) -> Floats:
        """Each word's latent on one of its boards: shape (words, latent size)."""
        members, boards = zip(*self._groups[board], strict=True)
        latents = np.concatenate([model.latents(some) for some in boards])
        return latents[np.concatenate(members).argsort()]

    def mean(self, model: Model) -> Any:
        """The mean of those over the boards: shape (words, latent size)."""
        return np.mean([self.latents(model, board) for board in range(self.count)], 0, float)


_cached = lru_cache(maxsize=8)(HintBoards)  # every genome of every island needs the same boards


def hint_boards(words: tuple[str, ...], hints: Hints, rules: Rules) -> HintBoards:
    """Clean words' hint boards. A user's function is called every time: it may draw at random."""
    return (_cached if hints in _OURS else HintBoards)(words, hints, rules)


M = TypeVar("M", bound=Model)

_FIT_WORDS = 1000  # more known words than this cost time and add nothing to the fit
_FIT_INPUTS = 1024  # of all the boards that are consulted; the fit's time grows with their cube
_GOOD_FIT = 1e-3  # the share of variance left at which further boards are not consulted


def inject_raw(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """Take the tail of the hint boards' mean latent as it is. This is what causes the shock."""
    return _inject(individual, words, hints, _raw_tails)


def inject_median(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """The published cure: scale each raw tail to the median length of the known tails."""
    return _inject(individual, words, hints, _median_tails)


def inject_calibrated(individual: M, words: Words, *, hints: Hints = rotation_hints) -> tuple[M]:
    """Correct the direction by a ridge fit on the known words, from hint latents to tails.

    The fit uses the first board or all of them, whichever cross-validates better. The new tails
    are then scaled together, so that their median length is that of the known tails.
    """
    return _inject(individual, words, hints, _calibrated_tails)


def inject_spelled(individual: M, words: Words, *, hints: Hints = green_hint) -> tuple[M]:
    """Give each word the tail that spells it. That is a designed prior: the network has no part."""
    _inject(individual, words, hints, _spelled_tails)
    shared = individual.network.shared_tails(individual.vocabulary)
    if np.array_equal(individual.read_tails(), shared):
        individual.tails = shared  # so that a population holds one array
    return (individual,)


INJECTIONS = {
    "raw": inject_raw,
    "median": inject_median,
    "calibrated": inject_calibrated,
    "spelled": inject_spelled,
}
HINTS: dict[str, Hints] = {
    "rotations": rotation_hints,
    "anagrams": anagram_hints,
    "published": published_hints,
}


def set_flags(model: Model) -> None:
    """If the model has guess-only words and its network flags them, do so in each tail's end."""
    if model.network.flags_guess_only and model.guess_only:
        model.tails[:, -1] = ~model.vocabulary.is_answer


def clear_flags(model: Model) -> None:
    """Undo that, so that no injection takes the flags for a part of the tails."""
    if model.network.flags_guess_only and model.guess_only:
        model.tails[:, -1] = 0


def named_injection(injection: str, hints: str) -> Function:
    """The operator for the names that settings and model files use."""
    check_choice("injection", injection, INJECTIONS)
    check_choice("hints", hints, HINTS)
    # A mean over rotations would blur the positions, so only the fit gets them all.
    blurs = hints == "rotations" and injection != "calibrated"
    return partial(INJECTIONS[injection], hints=green_hint if blurs else HINTS[hints])


def tail_lengths(tails: Any) -> Any:
    """The length (words,) of each tail (words, tail size)."""
    return np.sqrt(np.einsum("ij,ij->i", tails, tails))


def _inject(
    individual: M,
    words: Words,
    hints: Hints,
    make_tails: Function,
) -> tuple[M]:
    if new := individual.vocabulary.plus(words).words[len(individual.words) :]:
        with one_thread(), np.errstate(all="ignore"):
            tails = np.array(make_tails(individual.view(), new, hints), np.float32)
        tails[~np.isfinite(tails).all(1)] = 0
        individual.add_words(new, tails)
        forget_fitness(individual)
    return (individual,)


def _spelled_tails(model: Model, words: Words, hints: Hints) -> Floats:
    return model.network.spelled_tails(Vocabulary("".join(words), model.rules))


def _raw_tails(model: Model, words: Words, hints: Hints) -> Any:
    return hint_boards(tuple(words), hints, model.rules).mean(model)[:, -model.network.tail_size :]


def _median_tails(model: Model, words: Words, hints: Hints) -> Any:
    tails = _raw_tails(model, words, hints)
    return tails * (median_length(model.read_tails()) / tail_lengths(tails))[:, None]


def _calibrated_tails(model: Model, words: Words, hints: Hints) -> Doubles:
    spaced = slice(None, None, -(-len(model.words) // _FIT_WORDS))
    known = model.read_tails()[spaced]
    boards = hint_boards((*model.words[spaced], *words), hints, model.rules)
    width = known.shape[1]

    def fit(count: int) -> tuple[float, Doubles]:
        latents = np.hstack([boards.latents(model, board)[:, -width:] for board in range(count)])
        return ridge_predict(latents[: len(known)], known, latents[len(known) :])

    error, tails = fit(1)
    count = min(boards.count, _FIT_INPUTS // width)
    if error > _GOOD_FIT and count > 1:
        _, tails = min((error, tails), fit(count), key=lambda result: result[0])
    lengths = tail_lengths(tails)
    usable = lengths[np.isfinite(lengths) & (lengths > 0)]
    if usable.size:
        tails *= median_length(model.read_tails()) / np.median(usable)
    return tails


def median_length(tails: Floats) -> float:
    """The median length of tails (words, tail size), however large their values."""
    return float(np.median(tail_lengths(tails.astype(float))))
