"""Ridge regression that picks its own strength."""

import numpy as np

from deap_wordle.typing import Doubles, Floats

_STRENGTHS = 10.0 ** np.arange(-6, 2)  # as shares of the inputs' mean variance


def ridge_predict(inputs: Floats, targets: Floats, new: Floats) -> tuple[float, Doubles]:
    """Fit `targets` (n, t) on `inputs` (n, d), and predict for `new` (m, d).

    Returns the leave-one-out error, as a share of the targets' variance, and the predictions
    (m, t) of the strength with the least. Rows that are not finite are left out of the fit.
    """
    usable = np.isfinite(inputs).all(1) & np.isfinite(targets).all(1)
    if not usable.any():
        return np.inf, np.zeros((len(new), targets.shape[1]))
    x = inputs[usable].astype(np.float64)
    y = targets[usable].astype(np.float64)
    x_mean = x.mean(0)
    y_mean = y.mean(0)
    x -= x_mean
    y -= y_mean
    variances, axes = np.linalg.eigh(x.T @ x)
    x @= axes
    moments, squares, spread = x.T @ y, x * x, max(float(np.vdot(y, y)), 1e-300)

    def fit(strength: float) -> tuple[float, Doubles]:
        shrink = 1 / (variances + strength * (variances.mean() or 1))
        slopes = shrink[:, None] * moments
        leverage = np.minimum(squares @ shrink + 1 / len(x), 1 - 1e-9)
        misses = (y - x @ slopes) / (1 - leverage)[:, None]
        return float(np.vdot(misses, misses)) / spread, slopes

    error, slopes = min(map(fit, _STRENGTHS), key=lambda result: result[0])
    return error, y_mean + (new - x_mean) @ axes @ slopes
