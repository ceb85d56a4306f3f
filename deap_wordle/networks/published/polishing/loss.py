"""The loss of `polish`: how far a model's softmax over some guesses is from the oracle's."""

import numpy as np

from deap_wordle.networks.published.polishing.rollouts import Batch
from deap_wordle.policy.network import Floats

_TEMPERATURE = 0.05  # of the oracle, in guesses
# On a board that recurs, the model's choice gets this many guesses off its cost. Or it would keep
# swapping between near equals, and each swap discards all that was learned about what follows.
_HYSTERESIS = 0.02


def imitation_loss(scores: Floats, batch: Batch) -> tuple[float, Floats]:
    """The loss, summed over a batch, of `scores` (boards, k), and its slopes in them.

    It is the Rényi divergence of order 1/2. Unlike cross-entropy, that is nearly content with
    any one good guess, so a small network is not spent on ranking them all.
    """
    chosen = np.arange(scores.shape[1]) == batch.scores.argmax(1)[:, None]
    costs = batch.costs - np.float32(_HYSTERESIS) * (chosen & batch.recurs[:, None])
    own = _log_softmax(np.where(np.isfinite(costs), scores, -np.inf))
    blend = (own + _log_softmax(-costs / _TEMPERATURE)) / 2
    overlap, weights = _log_sum(blend), np.sqrt(batch.visits, dtype=np.float32)[:, None]
    return -2 * float((weights * overlap).sum()), weights * (np.exp(own) - np.exp(blend - overlap))


def _log_sum(logs: Floats) -> Floats:
    top = logs.max(1, keepdims=True)
    total: Floats = top + np.log(np.exp(logs - top).sum(1, keepdims=True))
    return total


def _log_softmax(scores: Floats) -> Floats:
    return scores - _log_sum(scores)
