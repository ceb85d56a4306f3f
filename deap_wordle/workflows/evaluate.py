"""Scoring a model for a user who waits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from deap_wordle.game.baselines import solvers_for
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import STARTS, Scorecard, evaluate_model
from deap_wordle.workflows.progress import notify, progress_bar

#: A game scores every word, so playing all the answers takes time in the square of their number.
SAMPLE = 2500


def score(model: Model, answers: Sequence[str], **options: Any) -> Scorecard:
    """`evaluate_model`, with its progress shown."""
    players = 1 + len(solvers_for(model.rules)) * options.get("baselines", False)
    with progress_bar("Playing", players * len(STARTS) * len(answers), "games") as bar:
        return evaluate_model(model, answers, progress=bar.update, **options)


def score_sample(
    model: Model, answers: Sequence[str] | None = None, *, hard: bool = False
) -> Scorecard:
    """The scores that end a job, on at most `SAMPLE` answers, and in the mode of its training."""
    answers = answers or answers_of(model)
    if len(answers) > SAMPLE:
        notify(f"Scoring on {SAMPLE:,} of the {len(answers):,} answers; evaluate plays them all.")
        answers = np.random.default_rng(0).choice(answers, SAMPLE, replace=False).tolist()
    return score(model, answers, hard=hard or model.traits.hard)


def answers_of(model: Model) -> list[str]:
    """The model's words, less the guess-only ones."""
    return [model.words[number] for number in model.answers]
