"""The gradient steps of `polish`: the loss, and which weights follow it."""

import numpy as np

from deap_wordle.game.words import ALPHABET, Ints
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import ENCODED, TAIL, TURNS_SEEN, Floats
from deap_wordle.polishing.gradients import Trace
from deap_wordle.polishing.lessons import Lessons
from deap_wordle.polishing.natural import NaturalGradient

_ORDER = 0.8  # of the Rényi divergence
_TEMPERATURE = 0.07  # of the teacher, in guesses
_RATE = 0.002  # at a few times this, noise outweighs what is learned
_LONGEST_STEP = 0.05
_DETECTING = ("encoder_hidden", "encoder_output", "trunk_first")


def lesson_loss(scores: Floats, costs: Floats) -> tuple[float, Floats]:
    """The loss, summed over grids, of `scores` given `costs` (grids, k), and its slopes in them.

    It is a Rényi divergence between the two softmaxes. Unlike cross-entropy, it is nearly content
    with any one good guess, so a small network is not spent on ranking them all.
    """
    own = _log_softmax(np.where(np.isfinite(costs), scores, -np.inf))
    blend = _ORDER * own + (1 - _ORDER) * _log_softmax(-costs / _TEMPERATURE)
    overlap = _log_sum(blend)
    return -float(overlap.sum()) / _ORDER, np.exp(own) - np.exp(blend - overlap)


def _log_sum(logs: Floats) -> Floats:
    top = logs.max(1, keepdims=True)
    total: Floats = top + np.log(np.exp(logs - top).sum(1, keepdims=True))
    return total


def _log_softmax(scores: Floats) -> Floats:
    return scores - _log_sum(scores)


class Learner:
    """Trains a model in place. The first `lessons` only show it the model's scales."""

    def __init__(self, model: Model, lessons: Lessons, rng: np.random.Generator) -> None:
        self._model = model
        trace = Trace(model, lessons.grids, lessons.guesses)
        # Evolution sees only which score is highest, so their scale is arbitrary. It has a
        # floor: the best fit for an untrained model is 0, where no slope reaches the weights.
        scales = 2 ** np.arange(2, 12, 0.5) / (float(trace.scores.std(1).mean()) or 1)
        self._scale: float = min(
            scales.tolist(), key=lambda scale: lesson_loss(scale * trace.scores, lessons.costs)[0]
        )
        wake_idle_units(model, trace, rng)
        # Tails move by a linear map of their spelling. Free tails could memorise the list, and
        # injection could not make one for a new word.
        spelling = model.vocabulary.letters[:, :, None] == np.arange(ALPHABET)
        self._spelling = spelling.reshape(len(spelling), -1).astype(np.float32)
        self._tails = NaturalGradient(self._spelling.shape[1], TAIL)
        self._layers = {
            name: (units, NaturalGradient(len(layer.weight), len(units)))
            for name, layer in model.layers.items()
            if len(units := _free_units(name, layer.weight))
        }

    def step(self, lessons: Lessons, pace: float) -> None:
        """Take one step, at a share `pace` of the full rate."""
        model, grids = self._model, len(lessons.guesses)
        trace = Trace(model, lessons.grids, lessons.guesses)
        _, by_score = lesson_loss(self._scale * trace.scores, lessons.costs)
        by_score[np.abs(by_score) < 1e-4] = 0  # they would end as denormals, which are slow
        slopes = trace.backward(self._scale * by_score)
        tails = self._tails.direction(self._spelling, model.tails, slopes["tails"], grids)
        directions = {
            name: natural.direction(
                trace.inputs[name], trace.sums[name][:, units], slopes[name][:, units], grids
            )
            for name, (units, natural) in self._layers.items()
        }
        length = sum(direction.square for direction in (tails, *directions.values())) ** 0.5
        rate = pace * _LONGEST_STEP / max(length, _LONGEST_STEP / _RATE)
        model.tails -= rate * (self._spelling @ tails.weight)
        for name, direction in directions.items():
            layer, units = model.layers[name], self._layers[name][0]
            layer.weight[:, units] -= rate * direction.weight
            layer.bias[units] -= rate * direction.bias


def wake_idle_units(model: Model, trace: Trace, rng: np.random.Generator) -> None:
    """Give random inputs to the trunk units that feed nothing. The scores stay as they are."""
    layers = model.layers
    for name, following in ("trunk_first", "trunk_second"), ("trunk_second", "head"):
        idle, inputs = ~layers[following].weight.any(1), trace.inputs[name]
        spread = inputs.std(0)
        weight = rng.standard_normal((len(spread), np.count_nonzero(idle)))
        weight /= np.where(spread > 1e-4, spread, 1e3)[:, None]
        if name == "trunk_first":  # a turn's evidence means the same whenever it comes
            weight = np.tile(weight[:ENCODED], (TURNS_SEEN, 1))
        weight /= (inputs @ weight).std(0) + 1e-3
        layers[name].weight[:, idle] = weight
        layers[name].bias[idle] = -inputs.mean(0) @ weight


def _free_units(name: str, weight: Floats) -> Ints:
    """All but the wired detectors, known by their few inputs: any step blurs their sharp edges."""
    dense = np.count_nonzero(weight, axis=0) > len(weight) // 2
    return np.flatnonzero(dense | (name not in _DETECTING))
