"""The penalty for playing a guess-only word.

A tail's last value flags such a word, so the latent's last value is what it loses in score.
"""

from typing import Any, Self

import numpy as np

from deap_wordle.game.feedback import feedback
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import WEIGHTS, with_room
from deap_wordle.operators.encoding import PENALISED, Encoding, decoded
from deap_wordle.policy.advice import board_latents
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread
from deap_wordle.policy.scorecard import some_answers, validation_cost
from deap_wordle.typing import Doubles, Floats, Rng

PENALTY = 4.0  # how far a gene of 1 lowers the score of a guess-only word

# The penalties that are tried, in deviations of the scores on a board. Of equals, the first wins.
_PENALTIES = 0.25, 0.5, 0.7, 1, 2, 8
_ANSWERS = 400  # on which a penalty is tried
_BOARDS = 32


class Penalised(Encoding):
    """Another encoding, then a gene for the penalty. Files call that gene `price`."""

    def __init__(self, inner: Encoding) -> None:
        self.inner, self.name, self.scale = inner, inner.name, inner.scale
        self.names = *inner.names, "price"
        self.arguments = inner.arguments | {PENALISED: True}

    def decode(self, genes: Doubles) -> Any:
        inner = decoded(self.inner, genes[:-1])
        weights = np.array(inner)
        weights[-1] -= PENALTY * genes[-1]  # the bias of the latent's last value
        # With one pattern, a population plays as one stack.
        return (
            with_room(weights, [inner.places, WEIGHTS - 1]) if hasattr(inner, "places") else weights
        )

    def draw(self, rng: Rng) -> Doubles:
        return np.append(self.inner.draw(rng), rng.standard_normal())

    def tails(self, words: Vocabulary) -> Floats:
        return self.inner.tails(words)

    def tail_step(self, step: Doubles, words: Vocabulary) -> Floats | None:
        return self.inner.tail_step(step[:-1], words)

    def with_price(self) -> Self:
        return self


def drop_penalty(model: Model) -> None:
    """Set every tail's last value, and the latent's, to 0, in place."""
    head = model.layers["head"]
    model.tails[:, -1] = head.weight[:, -1] = head.bias[-1] = 0


def free_flag(model: Model) -> None:
    """The same, for a model that never saw a guess-only word.

    If that value was in use, the head's other outputs take over as much of its part as they can,
    by least squares. Otherwise no score changes.
    """
    head = model.layers["head"]
    embeddings = model.embeddings().T.astype(np.float64)
    if embeddings[:, -1].any():
        embeddings -= embeddings.mean(0)  # what all words share decides nothing
        with one_thread():
            shares = np.linalg.lstsq(embeddings[:, :-1], embeddings[:, -1], rcond=1e-6)[0]
        head.weight[:, :-1] += np.outer(head.weight[:, -1], shares)
        head.bias[:-1] += head.bias[-1] * shares
    drop_penalty(model)


def fit_penalty(model: Model) -> None:
    """Set the head's last bias, in place, to the penalty at which the model plays best."""
    tried = some_answers(model.vocabulary.answer_words, _ANSWERS)
    boards = ([(guess, feedback(guess, tried[0]))] for guess in tried[:_BOARDS])
    with one_thread():
        scores = board_latents(model, boards) @ model.embeddings()
    spread = np.nan_to_num(scores.std(1).mean(), posinf=0) or 1
    bias = model.layers["head"].bias
    costs = {}
    for penalty in _PENALTIES:
        bias[-1] = -penalty * spread
        costs[penalty] = validation_cost(
            model, tried, model.vocabulary.is_answer, hard=model.traits.hard
        )
    bias[-1] = -min(costs, key=costs.__getitem__) * spread
