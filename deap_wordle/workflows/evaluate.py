"""Scoring a model on a list that it may know only in part."""

from collections.abc import Callable

from deap_wordle.errors import InputError
from deap_wordle.game.words import name_some
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import Scorecard, evaluate_model


def evaluate_known(
    model: Model, answers: list[str], seed: int, notify: Callable[[str], None]
) -> tuple[Scorecard, list[str]]:
    """The scores on the answers that the model knows, and the answers that it does not."""
    known = [word for word in answers if word in model.vocabulary.index]
    if unknown := model.vocabulary.lacks(answers):
        problem = (
            f"the model does not know {len(unknown):,} of the {len(answers):,} words: "
            f"{name_some(unknown)}; add them with teach"
        )
        if not known:
            raise InputError(problem)
        notify(f"Warning: {problem}. They are left out of the scores.")
    return evaluate_model(model, known, seed=seed), unknown
