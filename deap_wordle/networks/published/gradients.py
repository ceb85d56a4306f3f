"""The gradient steps of `polish`: the loss, its slopes, and which weights follow them how far."""

from typing import Any, NamedTuple

import numpy as np

from deap_wordle.networks.published.layers import (
    ALPHABET,
    ENCODED,
    TAIL,
    TURNS_SEEN,
    turn_inputs,
)
from deap_wordle.policy.model import Model
from deap_wordle.typing import Doubles, Flags, Floats, Ints, Rng

_TEMPERATURE = 0.05  # of the oracle, in guesses

_RATE = 0.003  # at a few times this, noise outweighs what is learned
_LONGEST_STEP = 0.05
_RESIDUAL_RATE = 0.015
_RESIDUAL_DECAY = 0.002

_MEMORY = 0.9  # of the momentum, and of the curvature from one measurement to the next
_MEASURE_EVERY = 4  # steps
_INVERT_EVERY = 16
# Damping is relative to each unit's own variance, so that it does not depend on scale either.
_INPUT_DAMPING = 1e-3
_SLOPE_DAMPING = 1e-2
_RARE_INPUT = 0.1  # of the typical variance: a rare input's weights must not leap
_IDLE_UNIT = 1e-3  # nor those of a unit that the loss does not yet feel


class Trace:
    """The forward pass on boards of `letters` (n, 5, 5) and `codes` (n, 5), of the rows `seen`.

    `inputs` and `sums` hold what went into each layer and what came out, before any ReLU. They
    have a row for each row seen in the encoder, and for each board after it.
    """

    def __init__(self, model: Model, letters: Ints, codes: Ints, seen: Flags) -> None:
        self._layers, self._seen, self.embeddings = model.layers, seen, model.embeddings()
        self.inputs: dict[str, Floats] = {}
        self.sums: dict[str, Floats] = {}
        rows = turn_inputs(letters[seen], codes[seen])[:-1].T
        for name, (weight, bias) in self._layers.items():
            if name == "trunk_first":
                rows = np.zeros((*seen.shape, ENCODED), np.float32)
                rows[seen] = self.sums["encoder_output"]
                rows = rows.reshape(len(seen), -1)
            self.inputs[name] = rows
            self.sums[name] = rows @ weight + bias
            rows = np.maximum(self.sums[name], 0)
        #: Each word's score: shape (n, words).
        self.scores = self.sums["head"] @ self.embeddings

    def backward(self, by_score: Floats) -> dict[str, Floats]:
        """From a loss's slopes in the scores (n, words), its slopes in each layer's `sums`.

        A layer's gradient is then `inputs.T @ slopes`. The entry "tails" has shape (words, 38).
        """
        found = {"tails": by_score.T @ self.sums["head"][:, ALPHABET:]}
        slopes = by_score @ self.embeddings.T
        for name in reversed(self._layers):
            found[name] = slopes
            slopes = slopes @ self._layers[name].weight.T
            if name == "trunk_first":
                slopes = slopes.reshape(-1, TURNS_SEEN, ENCODED)[self._seen]
            else:
                slopes *= self.inputs[name] > 0
        return found


class Batch(NamedTuple):
    """Some boards, and some guesses for each. A repeat or a masked word has an infinite cost."""

    trace: Trace
    guesses: Ints  # (boards, k)
    scores: Floats  # (boards, k), the model's
    costs: Doubles  # (boards, k), the oracle's
    visits: Ints  # (boards,), the games that met each


def imitation_loss(scores: Floats, batch: Batch) -> tuple[float, Doubles]:
    """The loss, summed over a batch, of `scores` (boards, k), and its slopes in them.

    It is the Rényi divergence of order 1/2 between the softmaxes of the model and the oracle.
    Unlike cross-entropy, that is nearly content with any one good guess, so a small network is
    not spent on ranking them all.
    """
    own = _log_softmax(np.where(np.isfinite(batch.costs), scores, -np.inf))
    blend = (own + _log_softmax(-batch.costs / _TEMPERATURE)) / 2
    overlap = np.logaddexp.reduce(blend, 1, keepdims=True)
    weights = np.sqrt(batch.visits)[:, None]
    return -2 * (weights * overlap).sum(), weights * (np.exp(own) - np.exp(blend - overlap))


def _log_softmax(scores: Any) -> Any:
    return scores - np.logaddexp.reduce(scores, 1, keepdims=True)


class NaturalGradient:
    """The running curvature, by Kronecker factors (K-FAC), and the momentum of an affine layer.

    An evolved network's units differ in scale by thousands, and its detectors are small differences
    of large values. Whitening each layer's inputs and slopes makes one step size fit them all.
    """

    _steps = 0
    _momentum: Any = 0
    _moments: Any = (0,) * 4

    def direction(
        self, inputs: Floats, sums: Floats, slopes: Floats, boards: int
    ) -> tuple[Floats, Floats, float]:
        """The way uphill for the weights and the biases, and its squared length in terms of play.

        `inputs` (n, inputs), `sums` and `slopes` (n, outputs) come from so many `boards`.
        """
        self._steps += 1
        if self._steps < _INVERT_EVERY or self._steps % _MEASURE_EVERY == 0:
            mean = inputs.mean(0)
            share = max(1 / self._steps, 1 - _MEMORY)
            centred = inputs - mean
            found = mean, centred.T @ centred / len(inputs), slopes.T @ slopes / boards, sums.var(0)
            pairs = zip(self._moments, found, strict=True)
            self._moments = [(1 - share) * old + share * new for old, new in pairs]
        if self._steps % _INVERT_EVERY == 0 or self._steps.bit_count() == 1:
            self._mean, left, right, spread = self._moments
            self._left = _inverse(left, _INPUT_DAMPING, _RARE_INPUT * _typical(left.diagonal()))
            floor = _IDLE_UNIT / (spread + _typical(spread) / 100)
            self._right = _inverse(right, _SLOPE_DAMPING, floor)
        gradient = np.vstack([inputs.T @ slopes, slopes.sum(0)]) / boards
        self._momentum += (1 - _MEMORY) * (gradient - self._momentum)
        by_weight = self._momentum[:-1]
        by_bias = self._momentum[-1]
        weight = self._left @ (by_weight - np.outer(self._mean, by_bias)) @ self._right
        bias = by_bias @ self._right - self._mean @ weight
        return weight, bias, abs(np.vdot(weight, by_weight) + bias @ by_bias)


def _typical(variances: Floats) -> float:
    varying = variances[variances > 1e-9]
    return float(np.median(varying)) if len(varying) else 1.0


def _inverse(matrix: Floats, damping: float, floor: Floats | float) -> Floats:
    damped = matrix.astype(np.float64) + np.diag(damping * matrix.diagonal() + floor + 1e-30)
    return np.linalg.inv(damped).astype(np.float32)


class Optimiser:
    """Trains a model in place. The first `batch` only shows it the model's scales.

    A tail moves in two ways: by a linear map of its word's tiles, which all words share, and by a
    residual of its own. The residuals hold what is special to a word. They decay, so that a word
    which `teach` adds later, with none, is not at a loss.
    """

    def __init__(self, model: Model, batch: Batch, rng: Rng) -> None:
        self._model = model
        # Evolution sees only which score is highest, so their scale is arbitrary. It has a
        # floor: the best fit for an untrained model is 0, where no slope reaches the weights.
        scales = 2 ** np.arange(2, 12, 0.5) / (batch.scores.std(1).mean() or 1)
        self._scale = float(min(scales, key=lambda s: imitation_loss(s * batch.scores, batch)[0]))
        _wake_idle_units(model, batch.trace, rng)
        self._layers = {}
        for name, (weight, _) in model.layers.items():
            # Wired detectors, known by their few inputs, stay: any step blurs their sharp edges.
            is_dense = np.count_nonzero(weight, axis=0) > len(weight) // 2
            units = np.flatnonzero(is_dense | (name in ("trunk_second", "head")))
            if len(units):
                self._layers[name] = units, NaturalGradient()
        self._tiles = model.vocabulary.tiles()
        self._map = NaturalGradient()
        self._width = TAIL - bool(model.guess_only)  # the last value is then their mark
        self._residuals = np.zeros((len(self._tiles), self._width), np.float32)

    def step(self, batch: Batch, pace: float) -> None:
        """Take one step on a batch that the model has just played, at a share of the full rate."""
        trace = batch.trace
        boards = len(batch.guesses)
        _, by_guess = imitation_loss(self._scale * batch.scores, batch)
        rows, places = np.nonzero(np.abs(by_guess) > 1e-3)  # the rest would end as slow denormals
        by_score = np.zeros_like(trace.scores)
        by_score[rows, batch.guesses[rows, places]] = self._scale * by_guess[rows, places]
        slopes = trace.backward(by_score)
        tails, by_tail = self._model.tails[:, : self._width], slopes["tails"][:, : self._width]
        shared, _, square = self._map.direction(self._tiles, tails, by_tail, boards)
        steps = []
        for name, (units, natural) in self._layers.items():
            own = trace.sums[name][:, units], slopes[name][:, units]
            weight, bias, more = natural.direction(trace.inputs[name], *own, boards)
            steps.append((self._model.layers[name], units, weight, bias))
            square += more
        rate = pace * _LONGEST_STEP / max(square**0.5, _LONGEST_STEP / _RATE)
        for layer, units, weight, bias in steps:
            layer.weight[:, units] -= rate * weight
            layer.bias[units] -= rate * bias

        latents = self._scale * trace.sums["head"][:, ALPHABET : ALPHABET + self._width]
        moment: Any = latents.T @ latents / boards
        whitening = _inverse(moment, _SLOPE_DAMPING, _IDLE_UNIT * _typical(moment.diagonal()))
        move = pace * (_RESIDUAL_RATE * by_tail @ whitening + _RESIDUAL_DECAY * self._residuals)
        self._residuals -= move
        tails -= move + self._tiles @ (rate * shared)


def _wake_idle_units(model: Model, trace: Trace, rng: Rng) -> None:
    """Give random inputs to the trunk units that feed nothing. The scores stay as they are."""
    layers = model.layers
    for name, following in ("trunk_first", "trunk_second"), ("trunk_second", "head"):
        idle = ~layers[following].weight.any(1)
        inputs = trace.inputs[name]
        spread = inputs.std(0)
        weight = rng.standard_normal((len(spread), np.count_nonzero(idle)))
        weight /= np.where(spread > 1e-4, spread, 1e3)[:, None]
        if name == "trunk_first":  # a turn's evidence means the same whenever it comes
            weight = np.tile(weight[:ENCODED], (TURNS_SEEN, 1))
        weight /= (inputs @ weight).std(0) + 1e-3
        layers[name].weight[:, idle] = weight
        layers[name].bias[idle] = -inputs.mean(0) @ weight
