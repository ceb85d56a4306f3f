"""The order in which words wait to be taught."""

from collections.abc import Iterable, Sequence
from itertools import chain

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.genome import Genome


def teaching_order(
    answers: Iterable[str],
    guesses: Iterable[str],
    order: str | Iterable[str],
    seed: int,
    rules: Rules,
) -> Vocabulary:
    """All the words, in the order that they are taught. Guess-only ones are spaced evenly.

    `order` is `shuffled`, `file`, or the words to take first, after which the rest follow as given.
    """
    listed = Vocabulary.of(answers, (), rules)
    kinds = [list(listed.words), listed.lacks(clean_words(guesses, rules))]
    if isinstance(order, str):
        check_choice("order (or a list of words)", order, ("shuffled", "file"))
        if order == "shuffled":
            derive_stream(seed, Purpose.WORD_ORDER).shuffle(kinds[0])
            derive_stream(seed, Purpose.WORD_ORDER, 1).shuffle(kinds[1])
    else:
        first = {word: rank for rank, word in enumerate(dict.fromkeys(clean_words(order, rules)))}
        if unknown := sorted(first.keys() - chain(*kinds)):
            raise InputError(f"the order names words that the list lacks: {name_some(unknown)}")
        for words in kinds:
            words.sort(key=lambda word: first.get(word, len(first)))
    shares = {word: place / len(words) for words in kinds for place, word in enumerate(words)}
    return Vocabulary.of(sorted(shares, key=shares.__getitem__), kinds[1], rules)


def words_to_teach(founders: Sequence[Genome], listed: Vocabulary) -> tuple[Vocabulary, int]:
    """The words that any founder knows, then the rest of a list; and how many are known.

    The list says which of its words are answers. For any other word, the founders say.
    """
    vocabularies = dict.fromkeys(founder.vocabulary for founder in founders)
    known = dict.fromkeys(word for vocabulary in vocabularies for word in vocabulary.words)
    answers = {words.words[place] for words in vocabularies for place in words.answers}
    guess_only = listed.guess_only.union(listed.lacks(known.keys() - answers))
    return Vocabulary.of([*known, *listed.words], guess_only, listed.rules), len(known)
