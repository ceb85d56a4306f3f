"""The gradient steps of `polish`: which weights follow the loss, and how far."""

import numpy as np

from deap_wordle.game.words import Ints
from deap_wordle.networks.published.layers import ALPHABET, ENCODED, TAIL, TURNS_SEEN
from deap_wordle.networks.published.polishing.gradients import Trace
from deap_wordle.networks.published.polishing.kfac import NaturalGradient, Whitener
from deap_wordle.networks.published.polishing.loss import imitation_loss
from deap_wordle.networks.published.polishing.oracle import Doubles
from deap_wordle.networks.published.polishing.rollouts import Batch
from deap_wordle.networks.published.polishing.tile_map import tile_flags
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats

_RATE = 0.003  # at a few times this, noise outweighs what is learned
_LONGEST_STEP = 0.05
_RESIDUAL_RATE = 0.015
_RESIDUAL_DECAY = 0.002
_ENCODER = "encoder_hidden", "encoder_output"
_DETECTING = *_ENCODER, "trunk_first"


class Optimiser:
    """Trains a model in place. The first `batch` only shows it the model's scales.

    A tail moves in two ways: by a linear map of its word's tiles, which all words share, and by a
    residual of its own. The residuals hold what is special to a word. They decay, so that a word
    which `teach` adds later, with none, is not at a loss.
    """

    def __init__(self, model: Model, odds: Doubles, batch: Batch, rng: np.random.Generator) -> None:
        self._model = model
        # Evolution sees only which score is highest, so their scale is arbitrary. It has a
        # floor: the best fit for an untrained model is 0, where no slope reaches the weights.
        trace = Trace(model, batch.boards, batch.guesses)
        scores = trace.scores()
        scales = 2 ** np.arange(2, 12, 0.5) / (float(scores.std(1).mean()) or 1)
        self._scale: float = min(
            scales.tolist(), key=lambda scale: imitation_loss(scale * scores, batch)[0]
        )
        wake_idle_units(model, trace, rng)
        show_odds(model, odds)
        self._layers = {
            name: (units, NaturalGradient(len(layer.weight), len(units)))
            for name, layer in model.layers.items()
            if len(units := _free_units(name, layer.weight))
        }
        self._tiles = tile_flags(model.vocabulary)
        self._width = TAIL - bool(model.guess_only)  # the last value is then their mark
        self._map = NaturalGradient(self._tiles.shape[1], self._width)
        self._residuals = np.zeros((len(self._tiles), self._width), np.float32)
        self._latents = Whitener(self._width)

    def step(self, batch: Batch, pace: float) -> None:
        """Take one step on a batch that the model has just played, at a share of the full rate."""
        model, boards = self._model, len(batch.guesses)
        _, by_score = imitation_loss(self._scale * batch.scores, batch)
        by_score[np.abs(by_score) < 1e-3] = 0  # they would end as denormals, which are slow
        trace = Trace(model, batch.boards, batch.guesses)
        encoder = any(name in self._layers for name in _ENCODER)
        slopes = trace.backward(self._scale * by_score, encoder=encoder)
        tails, by_tail = model.tails[:, : self._width], slopes["tails"][:, : self._width]
        shared = self._map.direction(self._tiles, tails, by_tail, boards)
        directions = {
            name: natural.direction(
                trace.inputs[name], trace.sums[name][:, units], slopes[name][:, units], boards
            )
            for name, (units, natural) in self._layers.items()
        }
        length = sum(direction.square for direction in (shared, *directions.values())) ** 0.5
        rate = pace * _LONGEST_STEP / max(length, _LONGEST_STEP / _RATE)
        for name, direction in directions.items():
            layer, units = model.layers[name], self._layers[name][0]
            layer.weight[:, units] -= rate * direction.weight
            layer.bias[units] -= rate * direction.bias

        latents = self._scale * trace.sums["head"][:, ALPHABET : ALPHABET + self._width]
        move = by_tail @ (pace * _RESIDUAL_RATE * self._latents.inverse(latents))
        move += pace * _RESIDUAL_DECAY * self._residuals
        self._residuals -= move
        tails -= move + self._tiles @ (rate * shared.weight)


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


def show_odds(model: Model, odds: Doubles) -> None:
    """Put each answer's rarity in a value of the tails that is unused, if there is one.

    The head then only has to learn its price. The scores stay as they are.
    """
    rarity = -np.log(odds, out=np.zeros_like(odds), where=odds > 0)
    unused = np.flatnonzero(~model.tails[:, :-1].any(0))
    if rarity.any() and len(unused):
        head, value = model.layers["head"], ALPHABET + unused[-1]
        head.weight[:, value] = head.bias[value] = 0
        model.tails[:, unused[-1]] = rarity / rarity.max()


def _free_units(name: str, weight: Floats) -> Ints:
    """All but the wired detectors, known by their few inputs: any step blurs their sharp edges."""
    dense = np.count_nonzero(weight, axis=0) > len(weight) // 2
    return np.flatnonzero(dense | (name not in _DETECTING))
