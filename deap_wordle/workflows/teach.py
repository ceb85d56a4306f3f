"""Adding words to a trained model, by injection alone."""

from collections.abc import Iterable

from deap_wordle.operators.inject import named_injection
from deap_wordle.policy.model import Model


def teach(model: Model, words: Iterable[str], *, injection: str | None = None) -> Model:
    """A copy of `model` that also knows `words`, after its own. There is no training.

    Known words are passed over. `injection` is `raw`, `median` or `calibrated`; by default, the
    method and hint grids are those that the model names.
    """
    inject = named_injection(injection or model.traits.injection, model.traits.hints)
    return inject(model.copy(), words)[0]
