"""Giving an attention model another word list, under any rules."""

from collections.abc import Iterable
from copy import deepcopy

from deap_wordle.errors import InputError
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.networks.attention.network import Attention
from deap_wordle.policy.files import load_model
from deap_wordle.policy.model import Model


def adapt(
    model: Model | str,
    words: Iterable[str],
    *,
    guesses: Iterable[str] | None = None,
    rules: Rules | None = None,
) -> Model:
    """A new model with the weights of an attention model, for other words. There is no training.

    `model` may also be `"general"`, or the path of a model file. Those of `guesses` that are not
    among `words` are guess-only. By default, the rules are those that the words imply, with the
    model's turns. The tails spell the words.

    >>> adapt("general", ["мир", "дом", "дым"]).rules.alphabet
    'диморы'
    """
    model = model if isinstance(model, Model) else load_model(model)
    check_adaptable(model)
    words, guesses = _listed(words), _listed(() if guesses is None else guesses)
    rules = rules or Rules.of(words + guesses, model.rules.turns)
    words, guesses = clean_words(words, rules), clean_words(guesses, rules)
    vocabulary = Vocabulary.of(words + guesses, set(guesses).difference(words), rules)
    network = model.network.for_words(vocabulary)
    weights, tails = model.read_weights().copy(), network.spelled_tails(vocabulary)
    return Model(weights, tails, vocabulary, model.traits, deepcopy(model.genotype), network)


def check_adaptable(model: Model) -> None:
    """Raise an error unless the model's weights suit any list."""
    if not isinstance(model.network, Attention):
        raise InputError(
            "only an attention model can be adapted, and this one's network is "
            f"{model.network.name}: use the model general, or add words with teach"
        )


def _listed(words: Iterable[str]) -> list[str]:
    return clean_words(words) if isinstance(words, str) else list(words)  # which refuses a text
