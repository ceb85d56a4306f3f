"""The search that samples from a strategy: any object with DEAP's `generate` and `update`.

Its candidates are the *centre* with other genes. So they share its tails, and any edits to it.
"""

import warnings
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from deap import cma
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError
from deap_wordle.evolution.evaluation import Candidate
from deap_wordle.evolution.finite import check_values
from deap_wordle.evolution.pedigree import parents_tracked
from deap_wordle.evolution.searches.cma import get_cma_state, set_cma_state
from deap_wordle.evolution.searches.es import EvolutionStrategy
from deap_wordle.evolution.searches.random import RandomSearch
from deap_wordle.evolution.searches.search import Search
from deap_wordle.evolution.shards import take_shard
from deap_wordle.evolution.stage import Stage, calling_operators
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.classes import individual_class
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.individual import Genome, Parents
from deap_wordle.operators.initialise import init_from_model
from deap_wordle.operators.sequence import GeneSequence


class Sampler(Search):
    """Asks a strategy for each generation. `centre` is None until the founders are scored."""

    def __init__(
        self, population: list[Genome], evaluations: int, strategy: Any, centre: Genome | None
    ) -> None:
        super().__init__(population, evaluations)
        self.strategy, self.centre, self._name = strategy, centre, type(strategy).__name__

    def _propose(self, stage: Stage, toolbox: Toolbox) -> list[Candidate]:
        generation, shock, maker = stage.generation, None, f"{self._name}.generate"
        assert self.centre is not None
        if self.centre.vocabulary != stage.vocabulary:  # one injection serves all the candidates
            rng = derive_stream(toolbox.seed, Purpose.SEARCH, generation, 2)
            (self.centre,), (shock,) = take_shard(toolbox, [self.centre], [rng], stage)
        self.centre.share_tails()
        make = partial(_with_genes, self.centre, maker, generation)
        stream = Purpose.SEARCH, generation, 0
        with (
            calling_operators(toolbox, stage.previous, *stream),
            parents_tracked(toolbox, generation),
        ):
            generated = list(self.strategy.generate(make))
        if not generated:
            raise InputError("the strategy generated no candidates")
        individuals = [one if isinstance(one, Genome) else make(one) for one in generated]
        reach = [len(stage.vocabulary)] * len(individuals)
        label = Parents(None, None, "sample", self._name)
        first, *rest = self._candidates(individuals, reach, label, maker, stage, toolbox)
        return [first._replace(shock=shock), *rest]

    def tell(self, stage: Stage, scored: Sequence[Candidate], toolbox: Toolbox) -> None:
        """Update the strategy, or show it the founders, and move the centre."""
        super().tell(stage, scored, toolbox)
        fittest = max(self.population, key=lambda one: one.fitness.wvalues)
        generation, method = stage.generation, "update" if stage.generation else "start"
        if hasattr(self.strategy, method):
            with calling_operators(toolbox, stage, Purpose.SEARCH, generation, min(generation, 1)):
                getattr(self.strategy, method)(list(self.population))  # which DEAP's own sort
        if self.centre is None:
            self.centre = fittest = _as_sequence(fittest, toolbox)
        genes = getattr(self.strategy, "centroid", fittest.genes)
        self.centre = _with_genes(self.centre, f"{self._name}'s centroid", generation, genes)
        self.centre.share_tails()


def _as_sequence(founder: Genome, toolbox: Toolbox) -> Genome:
    if isinstance(founder, GeneSequence) and founder.encoding.size == toolbox.encoding.size:
        return founder
    container = individual_class(founder.fitness.weights, sequence=True)
    return init_from_model(container, toolbox.encoding, founder)


def _with_genes(centre: Genome, maker: str, generation: int, genes: ArrayLike) -> Genome:
    check_values(genes, maker, generation)
    individual = deepcopy(centre)
    individual.id, individual.genes = None, genes
    del individual.fitness.values
    return individual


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
    if isinstance(strategy, cma.Strategy | EvolutionStrategy | RandomSearch):  # none of them breeds
        for note in toolbox.settings.notes(type(strategy).__name__):
            warnings.warn(note, stacklevel=4)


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
