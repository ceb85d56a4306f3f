"""The order in which words wait to be taught."""

from collections.abc import Iterable, Sequence

import numpy as np

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.genome import Genome


def teaching_order(
    answers: Iterable[str],
    guesses: Iterable[str],
    order: str | Iterable[str],
    seed: int,
    rules: Rules = STANDARD,
) -> Vocabulary:
    """All the words, in the order that they are taught. Guess-only ones are spaced evenly.

    `order` is `shuffled`, `file`, or the words to take first, after which the rest follow as given.
    """
    listed = Vocabulary.of(answers, (), rules)
    kinds: list[Sequence[str]] = [listed.words, listed.lacks(clean_words(guesses, rules))]
    if not isinstance(order, str):
        first = {word: rank for rank, word in enumerate(dict.fromkeys(clean_words(order, rules)))}
        if unknown := sorted(first.keys() - {*kinds[0], *kinds[1]}):
            raise InputError(f"the order names words that the list lacks: {name_some(unknown)}")
        kinds = [sorted(words, key=lambda word: first.get(word, len(first))) for words in kinds]
    elif order == "shuffled":
        streams = (derive_stream(seed, Purpose.WORD_ORDER, *place) for place in ((), (1,)))
        kinds = [
            [words[i] for i in rng.permutation(len(words))]
            for words, rng in zip(kinds, streams, strict=True)
        ]
    else:
        check_choice("order (or a list of words)", order, ("shuffled", "file"))
    shares = np.concatenate([np.arange(len(words)) / max(len(words), 1) for words in kinds])
    both = [*kinds[0], *kinds[1]]
    return Vocabulary.of((both[i] for i in shares.argsort(kind="stable")), kinds[1], rules)


def words_to_teach(founders: Sequence[Genome], listed: Vocabulary) -> tuple[Vocabulary, int]:
    """The words that any founder knows, then the rest of a list; and how many are known.

    The list says which of its words are answers. For any other word, the founders say.
    """
    vocabularies = dict.fromkeys(founder.vocabulary for founder in founders)
    known = dict.fromkeys(word for vocabulary in vocabularies for word in vocabulary.words)
    answers = {words.words[place] for words in vocabularies for place in words.answers}
    guess_only = listed.guess_only.union(listed.lacks(known.keys() - answers))
    return Vocabulary.of([*known, *listed.words], guess_only, listed.rules), len(known)
