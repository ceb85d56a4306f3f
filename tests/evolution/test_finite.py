import numpy as np
import pytest
from deap import cma, tools

import deap_wordle as dw

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def run(words, *registration, strategy=None, **arguments):
    toolbox = dw.make_toolbox(words[:20], seed=1, games=4, start_words=10, injection="median")
    if registration:
        toolbox.register(*registration, **arguments)
    founders = toolbox.population(n=6)
    dw.ea_curriculum(founders, toolbox, 3, verbose=False, strategy=strategy, schedule={2: 20})


@pytest.mark.parametrize(
    ("alias", "operator", "arguments"),
    [
        ("mate", tools.cxSimulatedBinaryBounded, {"low": np.float64(-1), "up": np.float64(1)}),
        ("mate", tools.cxSimulatedBinaryBounded, {"low": -1.0, "up": 1.0}),
        ("mutate", tools.mutPolynomialBounded, {"low": 0.0, "up": 1.0, "indpb": 1}),
    ],
)
def test_a_bounded_operator_on_genes_out_of_bounds_is_named(some_words, alias, operator, arguments):
    with pytest.raises(dw.InputError, match=f"{operator.__name__}.* gave genes .* in generation 1"):
        run(some_words, alias, operator, eta=0.5, **arguments)


def spoil(individual, part):
    getattr(individual, part).flat[0] = np.inf
    return (individual,)


def spoil_all(population, toolbox, part):
    return [spoil(toolbox.clone(one), part)[0] for one in population]


def inject_spoilt(individual, words, part):
    return spoil(dw.inject_median(individual, words)[0], part)


def evaluate_spoiling(individual, part):
    return (len(spoil(individual, part)),)


@pytest.mark.parametrize("part", ["genes", "weights", "tails"])
@pytest.mark.parametrize(
    ("alias", "operator", "generation"),
    [
        ("mutate", spoil, 1),
        ("vary", spoil_all, 1),
        ("inject", inject_spoilt, 2),
        ("evaluate", evaluate_spoiling, 0),
    ],
)
def test_any_operator_that_spoils_a_part_is_named(some_words, alias, operator, generation, part):
    cause = rf"({operator.__name__}\)?|vary, .*) gave {part} .* in generation {generation}"
    with pytest.raises(dw.InputError, match=cause):
        run(some_words, alias, operator, part=part)


class Lost(cma.Strategy):
    def update(self, population):
        self.centroid[3] = np.nan


class Complex(cma.Strategy):
    def generate(self, ind_init):
        return [self.centroid + 1j]


@pytest.mark.parametrize(
    ("kind", "start", "cause"),
    [
        (Lost, 0, "Lost's centroid .* generation 1"),
        (Complex, 0, "Complex.generate .* generation 1"),
        (cma.Strategy, np.nan, "Strategy's centroid .* generation 0"),
    ],
)
def test_a_strategy_is_named(some_words, kind, start, cause):
    with pytest.raises(dw.InputError, match=cause):
        run(some_words, strategy=kind([float(start)] * 97, 1.0, lambda_=4))
