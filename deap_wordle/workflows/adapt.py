"""Giving an attention model another word list, under any rules."""

from collections.abc import Iterable
from copy import deepcopy

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.networks.attention.network import Attention
from deap_wordle.policy.files import GENERAL, GENERAL_MODELS, load_model
from deap_wordle.policy.model import Model


def adapt(
    model: Model | str,
    words: Iterable[str],
    *,
    guesses: Iterable[str] | None = None,
    rules: Rules | None = None,
) -> Model:
    """A new model with the weights of an attention model, for other words. There is no training.

    `model` may also be the path of a model file, or `"general"` for the bundled model of the rules'
    marking. Those of `guesses` that are not among `words` are guess-only. By default, the game is
    the model's, with the length and the letters that the words imply. The tails spell the words.

    >>> adapt("general", ["мир", "дом", "дым"]).rules.alphabet
    'диморы'
    """
    if model == GENERAL:
        model = GENERAL_MODELS.get(str((rules or STANDARD).marking), GENERAL)
    model = model if isinstance(model, Model) else load_model(model)
    if not is_adaptable(model):
        raise InputError(
            "only an attention model can be adapted, and this one's network is "
            f"{model.network.name}: use the model general, or add words with teach"
        )
    words, guesses = _listed(words), _listed(() if guesses is None else guesses)
    rules = rules or model.rules.with_letters(Rules.of(words + guesses))
    words, guesses = clean_words(words, rules), clean_words(guesses, rules)
    vocabulary = Vocabulary.of(words + guesses, set(guesses).difference(words), rules)
    network = model.network.for_words(vocabulary)
    weights, tails = np.array(model.read_weights()), network.spelled_tails(vocabulary)
    return Model(weights, tails, vocabulary, model.traits, deepcopy(model.genotype), network)


def is_adaptable(model: Model) -> bool:
    """Whether the model's weights suit any list."""
    return isinstance(model.network, Attention)


def _listed(words: Iterable[str]) -> list[str]:
    return clean_words(words) if isinstance(words, str) else list(words)  # which refuses a text
