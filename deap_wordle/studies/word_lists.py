"""The further lists on which a study scores its champions: held-out answers, and `test_words`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.runs.description import digest_of_words
from deap_wordle.runs.inputs import Inputs
from deap_wordle.wordfiles.forms import AUTO, Reading
from deap_wordle.wordfiles.wordlists import load_other_words, load_words


def answers_digest(answers: Iterable[str]) -> str:
    """Equal for two lists of the same words, in any order."""
    return digest_of_words(sorted(answers))


def hold_out(inputs: Inputs, share: float) -> tuple[Vocabulary, Inputs]:
    """A share of the answers, and the inputs without them, even as guesses.

    The choice follows from the words alone, so that all arms and seeds agree.
    """
    answers = sorted(inputs.words)
    if not 0 < (count := round(share * len(answers))) < len(answers):
        raise InputError(f"a holdout of {share} does not split {len(answers):,} answers in two")
    held = set(np.random.default_rng(0).permutation(answers)[:count].tolist())
    if inputs.from_model is not None and (known := held.intersection(inputs.from_model.words)):
        raise InputError(
            f"the starting model knows {name_some(sorted(known), 3)} of the held-out words: "
            "give test_words that it has not seen, in place of holdout"
        )

    def rest(words: list[str] | None) -> list[str]:
        return [word for word in words or () if word not in held]

    seen = replace(
        inputs,
        words=rest(inputs.words),
        guesses=rest(inputs.guesses) or None,
        order=rest(inputs.order) or None,
    )
    return Vocabulary.of(sorted(held), rules=inputs.rules), seen


def read_test_words(
    source: Path | list[str],
    notify: Callable[[str], None],
    reading: Reading = Reading(),  # noqa: B008  (it is frozen)
    rules: Rules | None = None,
) -> Vocabulary:
    """A file or the words themselves, under `rules`, or else under those that they imply."""
    if not isinstance(source, Path):
        return Vocabulary.of(source, rules=rules or Rules.of(source))
    if rules is not None:
        return Vocabulary.of(load_other_words(source, reading, rules, notify), rules=rules)
    length = reading.length if reading.skip_invalid else None  # it picks words from a dictionary
    free = replace(reading, column=None, length=length or AUTO, alphabet=AUTO)
    words, implied = load_words(source, free, notify)
    return Vocabulary.of(words, rules=implied)
