"""Natural gradients for one layer, by Kronecker factors (K-FAC).

An evolved network's units differ in scale by thousands, and its detectors are small differences
of large values. Whitening each layer's inputs and slopes makes one step size fit them all.
"""

from typing import NamedTuple

import numpy as np

from deap_wordle.policy.network import Floats

_MOMENTUM = 0.9
_MEMORY = 0.9  # of the factors, from one measurement to the next
_MEASURE_EVERY = 4  # steps
_INVERT_EVERY = 16
# Damping is relative to each unit's own variance, so that it does not depend on scale either.
_INPUT_DAMPING = 1e-3
_SLOPE_DAMPING = 1e-2
_RARE_INPUT = 0.1  # of the typical variance: a rare input's weights must not leap
_IDLE_UNIT = 1e-3  # nor those of a unit that the loss does not yet feel


class Direction(NamedTuple):
    """The way uphill for a layer, and its squared length in terms of the change in play."""

    weight: Floats  # (inputs, outputs)
    bias: Floats  # (outputs,)
    square: float


class NaturalGradient:
    """The running curvature and momentum of an affine layer."""

    def __init__(self, inputs: int, outputs: int) -> None:
        self._steps = self._measured = 0
        self._momentum = np.zeros((inputs + 1, outputs), np.float32)
        shapes = inputs, (inputs, inputs), (outputs, outputs), outputs
        self._moments = [np.zeros(shape, np.float32) for shape in shapes]

    def direction(self, inputs: Floats, sums: Floats, slopes: Floats, boards: int) -> Direction:
        """Take in `inputs` (n, inputs), `sums` and `slopes` (n, outputs) from `boards` boards."""
        early = self._steps < _INVERT_EVERY
        if early or self._steps % _MEASURE_EVERY == 0:
            self._measure(inputs, sums, slopes, boards)
        if self._steps % _INVERT_EVERY == 0 or (early and self._steps.bit_count() == 1):
            self._invert()
        self._steps += 1
        gradient = np.vstack([inputs.T @ slopes, slopes.sum(0)]) / boards
        self._momentum += (1 - _MOMENTUM) * (gradient - self._momentum)
        by_weight, by_bias = self._momentum[:-1], self._momentum[-1]
        weight = self._left @ (by_weight - np.outer(self._mean, by_bias)) @ self._right
        bias = by_bias @ self._right - self._mean @ weight
        return Direction(weight, bias, abs(float(np.vdot(weight, by_weight) + bias @ by_bias)))

    def _measure(self, inputs: Floats, sums: Floats, slopes: Floats, boards: int) -> None:
        self._measured += 1
        mean = inputs.mean(0)
        centred = inputs - mean
        found = mean, centred.T @ centred / len(inputs), slopes.T @ slopes / boards, sums.var(0)
        for moment, value in zip(self._moments, found, strict=True):
            moment += max(1 / self._measured, 1 - _MEMORY) * (value - moment)

    def _invert(self) -> None:
        mean, inputs, slopes, spread = self._moments
        self._mean = mean.copy()
        self._left = _inverse(inputs, _INPUT_DAMPING, _RARE_INPUT * _typical(inputs.diagonal()))
        self._right = _inverse(
            slopes, _SLOPE_DAMPING, _IDLE_UNIT / (spread + _typical(spread) / 100)
        )


class Whitener:
    """The running second moment of some rows."""

    def __init__(self, width: int) -> None:
        self._measured = 0
        self._moment = np.zeros((width, width), np.float32)

    def inverse(self, rows: Floats) -> Floats:
        """Take in `rows` (n, width), and give the moment's damped inverse (width, width)."""
        self._measured += 1
        found = rows.T @ rows / len(rows)
        self._moment += max(1 / self._measured, 1 - _MEMORY) * (found - self._moment)
        floor = _IDLE_UNIT * _typical(self._moment.diagonal())
        return _inverse(self._moment, _SLOPE_DAMPING, floor)


def _typical(variances: Floats) -> float:
    varying = variances[variances > 1e-9]
    return float(np.median(varying)) if len(varying) else 1.0


def _inverse(matrix: Floats, damping: float, floor: Floats | float) -> Floats:
    damped = matrix.astype(np.float64) + np.diag(damping * matrix.diagonal() + floor)
    return np.linalg.inv(damped).astype(np.float32)
