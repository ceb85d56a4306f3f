"""Scoring a model for a user who waits."""

from collections.abc import Sequence
from typing import Any

from deap_wordle.game.baselines import solvers_for
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import SAMPLE, STARTS, Scorecard, evaluate_model, some_answers
from deap_wordle.workflows.progress import notify, progress_bar


def score(model: Model, answers: Sequence[str], **options: Any) -> Scorecard:
    """`evaluate_model`, with its progress shown."""
    players = 1 + len(solvers_for(model.rules)) * options.get("baselines", False)
    with progress_bar("Playing", players * len(STARTS) * len(answers), "games") as bar:
        return evaluate_model(model, answers, progress=bar.update, **options)


def score_sample(
    model: Model, answers: Sequence[str] = (), *, hard: bool = False, card: Scorecard | None = None
) -> Scorecard:
    """The scores that end a job, on at most 2,500 answers, and in the mode of its training.

    A `card` is that of these very games, if they have been played already.
    """
    answers = answers or model.vocabulary.answer_words
    if len(answers) > SAMPLE:
        notify(f"Scoring on {SAMPLE:,} of the {len(answers):,} answers; evaluate plays them all.")
    return card or score(model, some_answers(answers), hard=hard or model.traits.hard)
