"""Giving individuals a shard's words, and measuring the shock."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.finite import check_individual
from deap_wordle.evolution.measures import Shock, measure_shocks, shock_games
from deap_wordle.evolution.registrations import function_name
from deap_wordle.evolution.stage import Stage, after_scoring
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.operators.context import (
    Purpose,
    derive_stream,
    global_generators_restored,
    loop_step,
)
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.inject import clear_flags, set_flags


def take_shard(
    toolbox: Toolbox,
    individuals: Sequence[Genome],
    streams: Sequence[np.random.Generator],
    stage: Stage,
) -> tuple[list[Genome], list[Shock | None]]:
    """The individuals with just the words of `stage`, so that one set of games fits all.

    Those that had other words are clones. Each that gained some has a shock.
    """
    taught, vocabulary, generation = list(individuals), stage.vocabulary, stage.generation
    shocks: list[Shock | None] = [None] * len(taught)
    for known, group in groupby(range(len(taught)), lambda i: individuals[i].vocabulary):
        if known == vocabulary:
            continue
        members, missing = list(group), known.lacks(vocabulary.words)
        with global_generators_restored(), after_scoring(toolbox, stage.previous):
            for i in members:
                with loop_step(streams[i]):
                    taught[i] = inject_words(toolbox, individuals[i], missing, vocabulary)
                check_individual(taught[i], f"inject ({function_name(toolbox.inject)})", generation)
        if missing:
            rng = derive_stream(toolbox.seed, Purpose.SHOCK, generation)
            pairs = [individuals[i] for i in members], [taught[i] for i in members]
            games = shock_games(pairs[0][0], rng)
            shocks[members[0] : members[-1] + 1] = measure_shocks(*pairs, games, hard=toolbox.hard)
        for new in (taught[i] for i in members):
            if new.words != vocabulary.words:
                new.tails = new.tails[new.vocabulary.numbers(vocabulary.words)]
            new.vocabulary = vocabulary
    return taught, shocks


def inject_words(
    toolbox: Toolbox, old: Genome, missing: list[str], vocabulary: Vocabulary
) -> Genome:
    """A clone that has the `missing` words too, and the guess-only flags of `vocabulary`."""
    new: Genome = toolbox.clone(old)
    clear_flags(new)
    if missing:
        (new,) = toolbox.inject(new, missing)
        if new.words != vocabulary.words and (left_out := new.vocabulary.lacks(vocabulary.words)):
            raise InputError(f"inject did not add {name_some(left_out)}")
    if vocabulary.guess_only:
        same = new.words == vocabulary.words
        new.vocabulary = (
            vocabulary
            if same
            else Vocabulary.of(new.words, vocabulary.guess_only, vocabulary.rules)
        )
        set_flags(new)
    return new
