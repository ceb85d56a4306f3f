"""One generation of one population. Every loop, search and island is made of these."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from deap_wordle.errors import InputError, check_type
from deap_wordle.evolution.evaluation import Shock, inject_all, score_all
from deap_wordle.evolution.grid import Exposure, grid_columns
from deap_wordle.evolution.records import IndividualRecord, Scored
from deap_wordle.evolution.state import Stage, playing
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.context import Place, Purpose, seeded
from deap_wordle.operators.genome import Genome, Individuals, Parents, Population
from deap_wordle.typing import Values


@dataclass(eq=False, repr=False)
class Generation:
    """The generation that a loop is at. A callback sees it scored, and should change none of it."""

    stage: Stage
    toolbox: Toolbox
    #: The individuals. With islands, a callback sees None except at the end of a round.
    population: Any
    #: The DEAP logbook so far.
    logbook: Any = None
    #: Your own numbers, text, arrays, lists and dicts, which go on to the next generation and
    #: into checkpoints.
    state: Values = field(default_factory=dict)
    #: For a callback, this generation's row of the logbook.
    record: Values = field(default_factory=dict)
    # An id is the number of rows before the one of its birth, so islands need no shared counter.
    first_row: int = 0
    island: int = 0
    keeps_genes: bool = False

    def __post_init__(self) -> None:
        self._is_open = False
        self._calls = 0
        self._rows: dict[int, IndividualRecord] = {}  # by id
        self._living: dict[int | None, Genome] = {}  # by id
        # What each id was when it was last scored. Clones that lived on may differ by a shard.
        self._versions: dict[int | None, list[Any]] = {}
        self._shocks: list[Shock] = []

    @property
    def number(self) -> int:
        """Counted from 0, the founders."""
        return self.stage.generation

    @property
    def shard(self) -> tuple[str, ...]:
        """The words that were just added, if any."""
        words = self.stage.vocabulary.words
        previous = self.stage.previous
        return words[len(previous.vocabulary) :] if previous else ()

    @contextmanager
    def running(self, learners: Individuals) -> Iterator[None]:
        """Span a loop's body: inject any shard into `learners`, and seed the generators."""
        if self.shard:
            self._shocks = inject_all(
                learners, self.stage, self.toolbox, self._place(), measure=True
            )
        for one in self.population:
            self._living.setdefault(one.id, one)
            self._versions.setdefault(one.id, []).append(one.version())
        self._parents = list(self._living)
        stream = self.toolbox.seed, Purpose.BREEDING, self.number, self.island
        with seeded(*stream), playing(self.toolbox, self.stage):
            self._is_open = True
            try:
                yield
                self._score_survivors()
            finally:
                self._is_open = False

    def evaluate(self, individuals: Iterable[Genome], exposures: Sequence[Exposure] = ()) -> None:
        """Inject the words that they lack, and set their fitness on this generation's games.

        It works in place, through `toolbox.map`, and may be called any number of times. Each
        individual gets a row of the records, and an id if it is new. `exposures` is for the grid.
        """
        if not self._is_open:
            raise InputError("generation.evaluate works only in that generation's pass of the loop")
        individuals = list({id(one): one for one in checked(individuals, self.toolbox)}.values())
        exposures = exposures or [()] * len(individuals)
        rows = list(map(self._open_row, individuals, exposures))
        inject_all(individuals, self.stage, self.toolbox, self._place())
        games = map(cache(partial(self.stage.games, self.toolbox)), exposures)
        cure = "score more individuals at a time, or start fewer workers"
        results = score_all(individuals, games, self.toolbox, self._place(), cure)
        for individual, row, result in zip(individuals, rows, results, strict=True):
            row.result = result
            row.games += result.games
            if row.parents:
                own = {k: v for k, v in individual.attributes.items() if not k.startswith("_")}
                row.attributes = deepcopy(own)
                row.genes = individual.genotype.genes if self.keeps_genes else None
            self._living[row.id] = individual
            individual._scored_in = self.number
            self._versions.setdefault(row.id, []).append(individual.version())

    def _place(self) -> Place:
        self._calls += 1
        return Purpose.SCORING, self.number, self.island, self._calls

    def _is_unchanged(self, individual: Genome) -> bool:
        """Whether it is as it was when its id was last scored. A mere clone is."""
        return individual.version() in self._versions.get(individual.id, ())

    def _open_row(self, individual: Genome, exposure: Exposure) -> IndividualRecord:
        """Its row, as yet without a result. A newborn gets its id, and gives up its `origin`."""
        new_id = self.first_row + len(self._rows)
        parents = None
        unchanged = self._is_unchanged(individual)
        if individual.origin or not unchanged or self._living[individual.id] is not individual:
            origin = vars(individual).pop("origin", None) or Parents(individual.id)
            # An id that has not been given yet is another run's.
            parent, mate = (i if i is not None and i < new_id else None for i in origin[:2])
            kind = origin.operator or ("copy" if unchanged else "other")
            individual.id = new_id
            parents = Parents(parent, mate, kind, origin.functions)
            individual.check_finite(origin.functions or "vary, or your loop,")
            individual.traits = replace(individual.traits, hard=self.toolbox.hard)
        assert individual.id is not None
        words = sum(stop - start for start, stop in exposure) or len(self.stage.vocabulary)
        record = IndividualRecord(individual.id, parents, self.island, words, None)  # type: ignore[arg-type]
        return self._rows.setdefault(individual.id, record)

    def _score_survivors(self) -> None:
        """Score those that only have a fitness from earlier games, which does not compare."""
        self.population[:] = distinct(checked(self.population, self.toolbox))
        if not self.population:
            raise InputError(f"the population is empty at the end of generation {self.number}")
        for place, one in enumerate(self.population):
            if not (one.fitness.valid and self._is_unchanged(one)):
                raise InputError(
                    f"population[{place}] is unscored at the end of generation {self.number}: pass "
                    "each new or changed individual to generation.evaluate before it lives on"
                )
            vars(one).pop("origin", None)  # of an operator that changed nothing
        self.evaluate([one for one in self.population if one._scored_in != self.number])

    def candidates(self) -> Population:
        """All who were scored, whether or not they live on, and are still as they were."""
        scored = [self._living[id_] for id_ in self._rows]
        return [one for one in scored if one.fitness.valid and self._is_unchanged(one)]

    def scored(self) -> Scored:
        """How it went."""
        alive = {one.id for one in self.population}
        columns = grid_columns(len(self._rows))
        for cell, record in enumerate(self._rows.values()):
            record.row, record.column = divmod(cell, columns)
            record.selected = record.id in alive
        return Scored(list(self._rows.values()), self._shocks, self._parents)


def checked(individuals: Iterable[Any], toolbox: Toolbox) -> Population:
    """The individuals as a list, or an error if any is not one of this game's."""
    individuals = list(individuals)
    for one in individuals:
        check_type("each individual, as from toolbox.population or from_model,", one, Genome)
        if one.rules != toolbox.rules:
            raise InputError(f"individuals must play by the toolbox's rules, {toolbox.rules}")
    return individuals


def distinct(individuals: Individuals) -> Population:
    """The same, with a clone wherever one object stands again."""
    unique = {}
    for individual in individuals:
        one = deepcopy(individual) if id(individual) in unique else individual
        unique[id(one)] = one
    return list(unique.values())
