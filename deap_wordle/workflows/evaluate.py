"""Scoring a model on a list that it may know only in part."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from deap_wordle.errors import InputError
from deap_wordle.game.baselines import SOLVERS
from deap_wordle.game.words import name_some
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import STARTS, Scorecard, evaluate_model

#: Takes a task's name, its size and its unit, and gives a function to call with what is done.
Meter = Callable[[str, int, str], AbstractContextManager[Callable[[int], object]]]


class Evaluation(NamedTuple):
    """The scores on the answers that a model knows, and the answers that it does not."""

    card: Scorecard
    unknown: list[str]

    @property
    def listed(self) -> int:
        """The number of answers, known or not."""
        return self.card.words + len(self.unknown)

    @property
    def known_share(self) -> float:
        """What turns a win rate into one over the whole list."""
        return self.card.words / self.listed

    def as_json(self) -> dict[str, Any]:
        """Plain values, by name."""
        wins = {
            start: (self.card.words - tally.distribution["lost"]) / self.listed
            for start, tally in self.card.tallies.items()
        }
        whole = {"words": self.listed, **wins}
        return self.card.as_json() | {"unknown_words": self.unknown, "whole_list": whole}


def known_answers(
    model: Model, name: str, answers: list[str], notify: Callable[[str], None]
) -> list[str]:
    """Those of the answers that the model `name` knows, with a warning about the others."""
    known = [word for word in answers if word in model.vocabulary.index]
    if unknown := model.vocabulary.lacks(answers):
        problem = (
            f"{name} does not know {len(unknown):,} of the {len(answers):,} words: "
            f"{name_some(unknown)}; add them with teach"
        )
        if not known:
            raise InputError(problem)
        notify(f"Warning: {problem}. They count only in the wins over the whole list.")
    if marked := [word for word in known if word in model.guess_only]:
        notify(
            f"Warning: {name} takes {len(marked):,} of the words for guess-only: "
            f"{name_some(marked)}; teach makes them answers."
        )
    return known


def metered_scores(
    model: Model,
    answers: list[str] | None,
    meter: Meter,
    *,
    seed: int = 0,
    hard: bool,
    baselines: bool = False,
) -> Scorecard:
    """`evaluate_model`, with its progress shown."""
    games = len(STARTS) * len(model.answers if answers is None else answers)
    with meter("Playing", games * (1 + baselines * len(SOLVERS)), "games") as advance:
        return evaluate_model(
            model, answers, seed=seed, hard=hard, baselines=baselines, progress=advance
        )
