"""One generation of a strategy: inject, generate, score, update.

Its candidates are the *centre* with other genes. So they share its tails, and any edits to it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any

from deap import cma
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import Candidate, evaluate_all
from deap_wordle.evolution.searches.cma import get_cma_state, set_cma_state
from deap_wordle.evolution.shards import take_shard
from deap_wordle.evolution.step import Occupant, Stage, occupants_of
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.classes import individual_class
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import Genome, Origin
from deap_wordle.operators.initialise import init_from_model
from deap_wordle.operators.sequence import GeneSequence
from deap_wordle.policy.blas import one_thread


def check_strategy(strategy: Any, toolbox: Toolbox, islands: int) -> None:
    """Raise an error unless the loop can run this strategy."""
    if not all(callable(getattr(strategy, name, None)) for name in ("generate", "update")):
        raise InputError(
            "a strategy needs generate(ind_init) and update(population), as cma.Strategy and "
            f"those of make_search have; {strategy!r} does not"
        )
    if islands > 1:
        raise InputError("a strategy has one population: leave islands at 1")
    if len(centroid := getattr(strategy, "centroid", ())) not in (0, toolbox.encoding.size):
        raise InputError(
            f"the strategy has {len(centroid):,} genes, and the encoding {toolbox.encoding.size:,}:"
            " make it with toolbox.encoding.size"
        )


def start_search(strategy: Any, toolbox: Toolbox, founders: Sequence[Genome]) -> Genome:
    """Show the scored founders to a strategy that wants them. Returns the first centre."""
    fittest = max(founders, key=lambda one: one.fitness.wvalues)
    if hasattr(strategy, "start"):
        with _seeded(toolbox, 0, 0):
            strategy.start(list(founders))
    if not isinstance(fittest, GeneSequence) or fittest.encoding.size != toolbox.encoding.size:
        container = individual_class(fittest.fitness.weights, sequence=True)
        fittest = init_from_model(container, toolbox.encoding, fittest)
    return _with_genes(fittest, getattr(strategy, "centroid", fittest.genes), shared=True)


def advance_search(
    strategy: Any, toolbox: Toolbox, centre: Genome, stage: Stage, first_id: int
) -> tuple[list[Genome], list[Occupant], Genome]:
    """The scored candidates of a generation, their records, and the next centre."""
    generation, shock = stage.generation, None
    if centre.vocabulary != stage.vocabulary:
        rng = derive_stream(toolbox.seed, Purpose.SEARCH, generation, 2)
        (centre,), (shock,) = take_shard(toolbox, [centre], [rng], stage.vocabulary, generation)
    centre.share_tails()
    make = partial(_with_genes, centre)
    with _seeded(toolbox, generation, 0):
        generated = list(strategy.generate(make))
    if not generated:
        raise InputError("the strategy generated no candidates")
    candidates, seen = [], set()
    for cell, one in enumerate(generated):
        if not isinstance(one, Genome):
            one = make(one)
        elif one.id is not None or id(one) in seen:  # it has a record already
            one = toolbox.clone(one)
        seen.add(id(one))
        one.id = first_id + cell
        candidates.append(Candidate(one, len(stage.vocabulary), (Purpose.SCORING, cell)))
    population, results = evaluate_all(toolbox, candidates, stage.vocabulary, generation)
    results[0] = results[0]._replace(shock=shock)
    origins = [Origin(None, None, "sample", type(strategy).__name__)] * len(population)
    occupants = occupants_of(population, origins, candidates, results)
    with _seeded(toolbox, generation, 1):
        strategy.update(list(population))  # which DEAP's strategies sort
    fittest = max(population, key=lambda one: one.fitness.wvalues)
    genes = getattr(strategy, "centroid", fittest.genes)
    return population, occupants, _with_genes(centre, genes, shared=True)


def _with_genes(centre: Genome, genes: ArrayLike, *, shared: bool = False) -> Genome:
    individual = deepcopy(centre)
    individual.id, individual.genes = None, genes
    del individual.fitness.values
    if shared:
        individual.share_tails()
    return individual


@contextmanager
def _seeded(toolbox: Toolbox, generation: int, part: int) -> Iterator[None]:
    rng = derive_stream(toolbox.seed, Purpose.SEARCH, generation, part)
    with one_thread(), global_generators_restored(), loop_step(rng):
        yield


def save_strategy(strategy: Any) -> dict[str, Any] | None:
    """A copy of a strategy's state, or None if it has not opted in to being resumed."""
    if hasattr(strategy, "get_state") and hasattr(strategy, "set_state"):
        return deepcopy(dict(strategy.get_state()))
    return deepcopy(get_cma_state(strategy)) if _is_known_cma(strategy) else None


def restore_strategy(strategy: Any, saved: dict[str, Any] | None) -> None:
    """The inverse of `save_strategy`, or an error: a search is never silently begun again."""
    if saved is None or save_strategy(strategy) is None:
        raise InputError(
            f"this run cannot resume: its strategy, {type(strategy).__name__}, saved no state. "
            "Give it get_state() and set_state(state), and start a run in another folder"
        )
    if hasattr(strategy, "set_state"):
        strategy.set_state(deepcopy(saved))
    else:
        set_cma_state(strategy, deepcopy(saved))


def _is_known_cma(strategy: Any) -> bool:
    """A subclass that changes either method may keep state of its own."""
    own = (getattr(type(strategy), name, None) for name in ("generate", "update"))
    return tuple(own) == (cma.Strategy.generate, cma.Strategy.update)
