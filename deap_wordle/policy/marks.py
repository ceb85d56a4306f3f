"""Giving a model that never saw a guess-only word a mark for such words, and a price for it.

The mark is a tail's last value. The latent's last value is then what such a word loses in score.
"""

import numpy as np

from deap_wordle.game.feedback import feedback_codes
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.forward import Network
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import MARK
from deap_wordle.policy.validation import Validation

# The prices that are tried, in deviations of the scores on a grid. Of equals, the first wins.
_PRICES = 0.25, 0.5, 0.7, 1, 2, 8
_ANSWERS = 600  # on which a price is tried
_GRIDS = 32


def free_mark(model: Model) -> None:
    """Set every tail's last value to 0, in place.

    If it was in use, the head's other outputs take over as much of its part as they can, by least
    squares. Otherwise no score changes.
    """
    head, embeddings = model.layers["head"], model.embeddings().T.astype(np.float64)
    if embeddings[:, -1].any():
        embeddings -= embeddings.mean(0)  # what all words share decides nothing
        with one_thread():
            shares = np.linalg.lstsq(embeddings[:, :-1], embeddings[:, -1], rcond=1e-6)[0]
        head.weight[:, :-1] += np.outer(head.weight[:, -1], shares)
        head.bias[:-1] += head.bias[-1] * shares
    model.tails[:, MARK] = head.weight[:, -1] = head.bias[-1] = 0


def fit_price(model: Model) -> None:
    """Set the head's last bias, in place, to the price at which the model plays best."""
    rng, bias = np.random.default_rng(0), model.layers["head"].bias
    guesses, answers = rng.choice(model.answers, (2, _GRIDS, 1))
    codes = feedback_codes(model.vocabulary, guesses, answers)
    with one_thread():
        latents = Network(model.weights).grid_latents(model.vocabulary.letters[guesses], codes)
        spread = float(np.nan_to_num((latents @ model.embeddings()).std(1).mean(), posinf=0)) or 1
    validation, costs = Validation(model, _ANSWERS, rng, hard=model.traits.hard), {}
    for price in _PRICES:
        bias[-1] = -price * spread
        costs[price] = validation.cost(model)
    bias[-1] = -min(costs, key=costs.__getitem__) * spread
