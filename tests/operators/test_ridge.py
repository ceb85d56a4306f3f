import numpy as np
import pytest

from deap_wordle.operators import ridge


def plain_ridge(x, y, new, penalty):
    xc, yc = x - x.mean(0), y - y.mean(0)
    slopes = np.linalg.solve(xc.T @ xc + penalty * np.eye(x.shape[1]), xc.T @ yc)
    return y.mean(0) + (new - x.mean(0)) @ slopes


def test_the_fit_and_its_error_match_refitting_without_each_row():
    rng = np.random.default_rng(0)
    x, new = rng.normal(size=(20, 8)), rng.normal(size=(3, 8))
    y = x @ rng.normal(size=(8, 2)) + rng.normal(size=(20, 2)) + 4
    errors = {}
    for penalty in ridge._STRENGTHS * 20 * x.var(0).mean():
        fits = [
            plain_ridge(np.delete(x, i, 0), np.delete(y, i, 0), x[i], penalty) for i in range(20)
        ]
        errors[penalty] = ((y - fits) ** 2).sum() / ((y - y.mean(0)) ** 2).sum()
    best = min(errors, key=errors.get)
    error, predicted = ridge.ridge_predict(x, y, new)
    assert error == pytest.approx(errors[best])
    assert predicted == pytest.approx(plain_ridge(x, y, new, best))
