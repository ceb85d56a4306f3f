"""The toolbox."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from deap import base

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.presets import PRESETS, SPREADS
from deap_wordle.game.bundled import bundled_words
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.individual import Genome, individual_class
from deap_wordle.operators.initialise import init_from_model
from deap_wordle.operators.inject import named_injection
from deap_wordle.operators.score import evaluate_games, sample_games

#: The registrations that decide the course of a run.
OPERATORS = ("evaluate", "games", "inject", "mate", "mutate", "select", "spread", "vary")


class Toolbox(base.Toolbox):  # type: ignore[misc]
    """A DEAP toolbox that also holds the `seed`, and the `words` in the order they are taught."""

    seed: int
    vocabulary: Vocabulary

    if TYPE_CHECKING:

        def __getattr__(self, alias: str) -> Any: ...

    @property
    def words(self) -> tuple[str, ...]:
        """The whole list, in the seeded order of the curriculum."""
        return self.vocabulary.words

    def for_worker(self) -> "Toolbox":
        """A copy that can travel with a task: the operators, and the built-in `map`."""
        copy = Toolbox()
        for name in (*OPERATORS, "clone", "seed"):
            setattr(copy, name, getattr(self, name))
        return copy


def make_toolbox(
    words: Iterable[str] | None = None,
    *,
    seed: int = 0,
    preset: str = "tuned",
    start_words: int | Literal["all"] = 50,
    weights: Sequence[float] = (1.0,),
    injection: str | None = None,
    hints: str | None = None,
    spread: str | None = None,
    games: int | None = None,
    colour_credit: float | None = None,
    cxpb: float | None = None,
    mutpb: float | None = None,
) -> Toolbox:
    """A toolbox for `ea_curriculum` or for DEAP's own loops. None keeps the preset's choice.

    :param words: the word list; by default the bundled one.
    :param seed: orders the words, and seeds everything else that is drawn.
    :param preset: `tuned`, or `classic` for the published design.
    :param start_words: how many words a new individual knows, or `"all"`.
    :param weights: the DEAP weights of the fitness; see `evaluate_games`.
    :param injection: `raw`, `median` or `calibrated`.
    :param hints: the hint grids, `rotations` or `anagrams`.
    :param spread: a shard's reach, `global` or `spatial`.
    :param games: score each generation on a sample of this many games.
    :param colour_credit: the weight in the fitness of colours found.
    :param cxpb: the probability that a child has two parents, in `ea_curriculum`.
    :param mutpb: the probability that a child mutates, in `ea_curriculum`.
    """
    check_number("seed", seed, 0, whole=True)
    check_choice("preset", preset, PRESETS)
    chosen = PRESETS[preset].overridden(
        injection=injection,
        hints=hints,
        spread=spread,
        games=games,
        colour_credit=colour_credit,
        cxpb=cxpb,
        mutpb=mutpb,
    )
    listed = Vocabulary.of(bundled_words() if words is None else words).words
    if start_words == "all":
        start_words = len(listed)
    check_number("start_words (or 'all')", start_words, 1, whole=True)
    if not isinstance(weights, Sequence) or not weights:
        raise InputError(f"weights must be a tuple such as (1.0,), not {weights!r}")
    for weight in weights:
        if not isinstance(weight, Real) or not 0 < abs(float(weight)) < inf:
            raise InputError(f"a fitness weight must be a number other than 0, not {weight!r}")

    toolbox = Toolbox()
    toolbox.seed = int(seed)
    order = derive_stream(seed, Purpose.WORD_ORDER).permutation(len(listed))
    toolbox.vocabulary = Vocabulary.of(listed[i] for i in order)
    container, rng = individual_class(weights), derive_stream(seed, Purpose.TOOLBOX)
    initialise = partial(
        chosen.initialise, container, toolbox.vocabulary, start_words=start_words, rng=rng
    )
    draw = chosen.draw_games if chosen.games is None else partial(sample_games, count=chosen.games)

    toolbox.register("individual", _individual, initialise, chosen.injection, chosen.hints)
    toolbox.register("population", _population, toolbox)
    toolbox.register("from_model", init_from_model, container)
    toolbox.register("games", draw)
    toolbox.register(
        "evaluate", evaluate_games, colour_credit=chosen.colour_credit, games=draw, seed=seed
    )
    toolbox.register("mutate", chosen.mutate, rng=rng)
    toolbox.register("mate", chosen.mate, rng=rng)
    toolbox.register("select", chosen.select, rng=rng)
    toolbox.register("inject", named_injection(chosen.injection, chosen.hints))
    toolbox.register("vary", chosen.vary, cxpb=chosen.cxpb, mutpb=chosen.mutpb)
    toolbox.register("spread", SPREADS[chosen.spread])
    return toolbox


def _individual(initialise: Callable[[], Genome], injection: str, hints: str) -> Genome:
    individual = initialise()
    individual.traits = replace(individual.traits, injection=injection, hints=hints)
    return individual


def _population(toolbox: Toolbox, n: int) -> list[Genome]:
    # Looks `individual` up at each call, so that registering another one takes effect.
    check_number("the population", n, 0, whole=True)
    check_memory(n, len(toolbox.words))
    return [toolbox.individual() for _ in range(n)]
