"""Giving a trained model other words, with no training: `teach` adds some, `adapt` replaces all."""

from copy import deepcopy

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, clean_words
from deap_wordle.networks.attention.network import Attention
from deap_wordle.networks.published.penalty import drop_penalty, fit_penalty, free_flag
from deap_wordle.networks.published.polish import inject_mapped
from deap_wordle.operators.inject import clear_flags, named_injection, set_flags
from deap_wordle.policy.files import GENERAL, GENERAL_MODELS, load_model
from deap_wordle.policy.model import Model
from deap_wordle.typing import Words


def teach(
    model: Model,
    words: Words = (),
    *,
    guesses: Words | None = None,
    injection: str | None = None,
) -> Model:
    """A copy of `model` that also knows `words`, after its own. There is no training.

    Known answers are passed over, and a guess-only word among `words` becomes an answer. Those of
    `guesses` that are new and not among `words` come last, as guess-only words. `injection` is
    `raw`, `median`, `calibrated` or `spelled`. By default, the method and hint boards are those
    that the model names, but a polished model's new tails follow the map that polish learned.
    """
    inject = inject_mapped
    published = model.network.name == "published"
    if injection or not (published and model.traits.gradients):
        inject = named_injection(injection or model.traits.injection, model.traits.hints)
    words = clean_words(words, model.rules)
    taught = model.copy()
    guesses = [] if guesses is None else clean_words(guesses, model.rules)
    guess_only = model.guess_only.union(model.vocabulary.lacks(guesses)).difference(words)
    if not (guess_only or model.guess_only):
        return inject(taught, words)[0]
    if first_penalty := published and not model.guess_only:
        free_flag(taught)
    # A flag is given, not injected, so the injection sees a model without flags or their penalty.
    bare = taught.copy()
    (drop_penalty if published else clear_flags)(bare)
    bare.guess_only = ()
    (bare,) = inject(bare, words + guesses)
    taught.vocabulary = bare.vocabulary
    taught.tails = bare.tails
    taught.guess_only = guess_only
    set_flags(taught)
    if first_penalty:
        with np.errstate(all="ignore"):
            fit_penalty(taught)
    return taught


def adapt(
    model: Model | str,
    words: Words,
    *,
    guesses: Words | None = None,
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
    words = _listed(words)
    guesses = _listed(() if guesses is None else guesses)
    rules = rules or model.rules.with_letters(Rules.of(words + guesses))
    words = clean_words(words, rules)
    guesses = clean_words(guesses, rules)
    vocabulary = Vocabulary.of(words + guesses, set(guesses).difference(words), rules)
    network = model.network.for_words(vocabulary)
    weights = np.array(model.read_weights())
    tails = network.spelled_tails(vocabulary)
    return Model(weights, tails, vocabulary, model.traits, deepcopy(model.genotype), network)


def is_adaptable(model: Model) -> bool:
    """Whether the model's weights suit any list."""
    return isinstance(model.network, Attention)


def _listed(words: Words) -> list[str]:
    return clean_words(words) if isinstance(words, str) else list(words)  # which refuses a text
