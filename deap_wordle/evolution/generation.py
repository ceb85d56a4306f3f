"""One generation. Every run is made of these, under any curriculum and search, on any island."""

from collections.abc import Sequence
from typing import Protocol

from deap_wordle.evolution.evaluation import inject_and_evaluate
from deap_wordle.evolution.records import IndividualRecord, make_records
from deap_wordle.evolution.searches.search import Search
from deap_wordle.evolution.stage import Stage
from deap_wordle.evolution.toolbox import Toolbox

#: What one generation was played on, and how each individual did.
Scored = tuple[Stage, list[IndividualRecord]]


class Stages(Protocol):
    """A curriculum, as the loop drives it."""

    def ask(self) -> Stage:
        """The next generation's words, with any shard, and how often to play each."""

    def tell(self, stage: Stage, records: Sequence[IndividualRecord]) -> None:
        """Take in how that generation's games went."""


def run_generation(curriculum: Stages, search: Search, toolbox: Toolbox) -> Scored:
    """Ask the curriculum, ask the search, inject, evaluate, and tell both."""
    stage = curriculum.ask()
    candidates = search.ask(stage, toolbox)  # with their parents, if they have any
    candidates, results = inject_and_evaluate(candidates, stage, toolbox)  # through toolbox.map
    records = make_records(candidates, results, search.island)
    search.tell(stage, candidates, toolbox)
    curriculum.tell(stage, records)
    return stage, records
