"""Adding words to a trained model, by injection alone."""

from collections.abc import Callable, Iterable

import numpy as np

from deap_wordle.game.words import clean_words
from deap_wordle.networks.published.penalty import drop_penalty, fit_penalty, free_flag
from deap_wordle.networks.published.polish import inject_mapped
from deap_wordle.operators.inject import clear_flags, named_injection, set_flags
from deap_wordle.policy.model import Model


def teach(
    model: Model,
    words: Iterable[str] = (),
    *,
    guesses: Iterable[str] | None = None,
    injection: str | None = None,
) -> Model:
    """A copy of `model` that also knows `words`, after its own. There is no training.

    Known answers are passed over, and a guess-only word among `words` becomes an answer. Those of
    `guesses` that are new and not among `words` come last, as guess-only words. `injection` is
    `raw`, `median`, `calibrated` or `spelled`. By default, the method and hint boards are those
    that the model names, but a polished model's new tails follow the map that polish learned.
    """
    inject: Callable[..., tuple[Model]] = inject_mapped
    published = model.network.name == "published"
    if injection or not (published and model.traits.gradients):
        inject = named_injection(injection or model.traits.injection, model.traits.hints)
    words, taught = clean_words(words, model.rules), model.copy()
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
    taught.vocabulary, taught.tails = bare.vocabulary, bare.tails
    taught.guess_only = guess_only
    set_flags(taught)
    if first_penalty:
        with np.errstate(all="ignore"):
            fit_penalty(taught)
    return taught
