"""The loop's side of any search: it is asked for candidates, and told their scores."""

from collections.abc import Sequence
from dataclasses import replace

from deap_wordle.evolution.evaluation import Candidate
from deap_wordle.evolution.finite import check_individual
from deap_wordle.evolution.pedigree import find_parents
from deap_wordle.evolution.spread import Exposure, exposures
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import Purpose
from deap_wordle.operators.individual import Genome, Parents


class Search:
    """One population, after `evaluations` individuals were scored. A subclass gives `_propose`.

    An island also has its number, its first cell, and the cells of all islands.
    """

    centre: Genome | None = None  # what a strategy's candidates vary

    def __init__(
        self,
        population: list[Genome],
        evaluations: int,
        island: int = 0,
        first_cell: int = 0,
        all_cells: int | None = None,
    ) -> None:
        self.population, self.evaluations = population, evaluations
        self.island, self.first_cell, self.all_cells = island, first_cell, all_cells

    def ask(self, stage: Stage, toolbox: Toolbox) -> list[Candidate]:
        """A generation's candidates, with their parents. Generation 0's are the founders."""
        if stage.generation > 0:
            return self._propose(stage, toolbox)
        founders = [toolbox.clone(founder) for founder in self.population]
        for founder in founders:
            founder.id = founder.origin = None
            founder.traits = replace(founder.traits, hard=toolbox.hard)
        reach = exposures(toolbox.spread(stage.history, 0, len(founders)), stage.history)
        label = Parents(None, None, "founder")
        return self._candidates(founders, reach, label, "the first population", stage, toolbox)

    def tell(self, stage: Stage, scored: Sequence[Candidate], toolbox: Toolbox) -> None:
        """Take the scored candidates as the population."""
        self.population = [candidate.individual for candidate in scored]
        self.evaluations += self.all_cells or len(scored)

    def _propose(self, stage: Stage, toolbox: Toolbox) -> list[Candidate]:
        raise NotImplementedError

    def _candidates(
        self,
        individuals: Sequence[Genome],
        reach: Sequence[Exposure],
        label: Parents,
        maker: str,
        stage: Stage,
        toolbox: Toolbox,
    ) -> list[Candidate]:
        """Gives newborns their ids. `label` is for those that `mate` and `mutate` did not make."""
        all_parents = find_parents(individuals, self.population, label, self.evaluations)
        taken, candidates = set(map(id, self.population)), []
        rows = zip(individuals, reach, all_parents, strict=True)
        for cell, (one, exposure, parents) in enumerate(rows, self.first_cell):
            # Scoring must change neither the last generation, nor one object twice.
            one = toolbox.clone(one) if id(one) in taken else one
            taken.add(id(one))
            if parents:  # An id follows from time and place, so islands need no shared counter.
                one.id = self.evaluations + cell
                bred = parents.functions not in ("", label.functions)
                check_individual(one, parents.functions if bred else maker, stage.generation)
            candidates.append(Candidate(one, exposure, (Purpose.SCORING, cell), parents))
        return candidates
