"""Assembling a toolbox from a preset and the user's choices."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from numbers import Real
from typing import Any, Literal

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.curricula.order import teaching_order
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.presets import PRESETS, SPREADS, Preset
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.spread import spread_from_centres
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.bundled import bundled_words
from deap_wordle.game.rules import Rules
from deap_wordle.operators.classes import new_individual
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.encoding import Direct, Encoding, choose_encoding
from deap_wordle.operators.individual import Genome
from deap_wordle.operators.initialise import init_encoded, init_from_genes, init_from_model
from deap_wordle.operators.inject import named_injection
from deap_wordle.operators.mate import mate_blend
from deap_wordle.operators.mutate import mutate_genes
from deap_wordle.operators.score import evaluate_games, sample_games
from deap_wordle.operators.select import select_roulette
from deap_wordle.policy.network import Network
from deap_wordle.policy.registry import NetworkChoice, choose_network


def make_toolbox(
    words: Iterable[str] | None = None,
    *,
    seed: int = 0,
    preset: str = "tuned",
    start_words: int | Literal["all"] | None = None,
    weights: Sequence[float] = (1.0,),
    injection: str | None = None,
    hints: str | None = None,
    spread: str | None = None,
    games: int | None = None,
    colour_credit: float | None = None,
    cxpb: float | None = None,
    mutpb: float | None = None,
    encoding: str | Encoding | type[Encoding] | None = None,
    selection: str | None = None,
    order: str | Iterable[str] = "shuffled",
    guesses: Iterable[str] | None = None,
    hard: bool = False,
    rules: Rules | None = None,
    network: NetworkChoice | None = None,
) -> Toolbox:
    """A toolbox for `ea_curriculum` or for DEAP's own loops. None keeps the preset's choice.

    :param words: the answers; by default the bundled list of the rules' length.
    :param seed: orders the words, and seeds everything else that is drawn.
    :param preset: `tuned`, `symmetric`, `attention`, or `classic` for the published design.
    :param start_words: how many words a new individual knows, or `"all"`.
    :param weights: the DEAP weights of the fitness; see `evaluate_games`.
    :param injection: `raw`, `median`, `calibrated` or `spelled`.
    :param hints: the hint boards, `rotations`, `anagrams` or `published`.
    :param spread: a shard's reach, `global`, `spatial` or `scattered`.
    :param games: score each generation on a sample of this many games.
    :param colour_credit: the weight in the fitness of colours found.
    :param cxpb: the probability that a child has two parents, in `ea_curriculum`.
    :param mutpb: the probability that a child mutates, in `ea_curriculum`.
    :param encoding: `tied`, `symmetric`, `direct` or your own `Encoding`. Naming one makes each
        individual a list of its genes, which DEAP's own operators need.
    :param selection: `ranked`, or the earlier published `roulette`.
    :param order: of the curriculum: `shuffled`, `file`, or the words to teach first.
    :param guesses: further words that may be played, and are never the answer.
    :param hard: play in hard mode.
    :param rules: the words' length and alphabet, and the turns; by default `Rules()`.
    :param network: `published`, another of ours, or your own `Network`, as a class or an instance.
    """
    check_number("seed", seed, 0, whole=True)
    given = Settings(
        preset=preset,
        start_words=start_words,
        injection=injection,
        hints=hints,
        spread=spread,
        games=games,
        colour_credit=colour_credit,
        cxpb=cxpb,
        mutpb=mutpb,
        selection=selection,
    )
    full: Any = given.in_full()
    chosen = PRESETS[preset]
    if not isinstance(hard, bool):
        raise InputError(f"hard must be True or False, not {hard!r}")
    answers, guesses, rules = _game(words, () if guesses is None else guesses, rules, given)
    listed = teaching_order(answers, guesses, order, seed, rules)
    if not isinstance(weights, Sequence) or not weights:
        raise InputError(f"weights must be a tuple such as (1.0,), not {weights!r}")
    for weight in weights:
        if not isinstance(weight, Real) or not 0 < abs(float(weight)) < inf:
            raise InputError(f"a fitness weight must be a number other than 0, not {weight!r}")

    toolbox = Toolbox()
    toolbox.settings = given
    toolbox.seed, toolbox.vocabulary, toolbox.hard = int(seed), listed, hard
    toolbox.preset, toolbox.order = preset, order if isinstance(order, str) else "given"
    network = choose_network(chosen.network if network is None else network, listed)
    chosen = _for_network(chosen, network)
    own = choose_encoding(chosen.encoding, listed, network)
    toolbox.encoding = own if encoding is None else choose_encoding(encoding, listed, network)
    sequence = encoding is not None or chosen.sequence
    container: Any = partial(new_individual, tuple(weights), sequence)
    known = listed.first(len(listed) if full.start_words == "all" else full.start_words)
    rng = derive_stream(seed, Purpose.TOOLBOX)
    # Every weight can be a gene under any preset. Another encoding brings its own founders.
    foreign = not isinstance(toolbox.encoding, Direct) and toolbox.encoding.name != own.name
    if foreign:
        chosen = replace(chosen, mutate=mutate_genes, mate=mate_blend)
    if chosen.initialise and not foreign:
        initialise = partial(chosen.initialise, container, known, rng=rng)
    else:
        founders = own if isinstance(toolbox.encoding, Direct) else toolbox.encoding
        initialise = partial(init_encoded, container, known, founders, rng=rng)
        if founders is not toolbox.encoding:
            initialise = partial(_with_direct_genes, container, toolbox.encoding, initialise)

    traits = {"injection": full.injection, "hints": full.hints, "hard": hard}
    from_genes = partial(init_from_genes, container, known, toolbox.encoding)
    from_model = partial(init_from_model, container, toolbox.encoding, rules=rules)
    toolbox.register("individual", _individual, initialise, traits)
    toolbox.register("population", _population, toolbox)
    toolbox.register("from_genes", _individual, from_genes, traits)
    toolbox.register("from_model", _individual, from_model, {"hard": hard})
    draw = chosen.draw_games if full.games is None else partial(sample_games, count=full.games)
    toolbox.register("games", draw)
    toolbox.register(
        "evaluate",
        evaluate_games,
        colour_credit=full.colour_credit,
        games=toolbox.current_games,
        seed=seed,
    )
    toolbox.register("mutate", chosen.mutate, rng=rng)
    _register_breeding(toolbox, chosen, full, rng)
    return toolbox


def _game(
    words: Iterable[str] | None, guesses: Iterable[str], rules: Rules | None, given: Settings
) -> tuple[Iterable[str], Iterable[str], Rules]:
    """The answers, the guesses and the rules. A preset may take the rules from the words."""
    if not isinstance(rules, Rules | None):
        raise InputError(f"rules must be a Rules, such as Rules(length=4), not {rules!r:.80}")
    if rules is None and not isinstance(words, str | None) and not isinstance(guesses, str):
        words, guesses = list(words), list(guesses)
        rules = given.in_full().rules_for([*words, *guesses])
    rules = rules or given.in_full().rules()
    return bundled_words(rules.length) if words is None else words, guesses, rules


def _for_network(preset: Preset, network: Network) -> Preset:
    """The published network's encodings and operators suit no other, so those get plain ones."""
    if preset.network != "published" or network.name == "published":
        return preset
    steps = 0.2 * network.scale, 1.5 * network.scale
    mutate = mutate_genes if network.scale == 1 else partial(mutate_genes, sigma=steps)
    return replace(
        preset, encoding="direct", mutate=mutate, mate=mate_blend, initialise=None, sequence=True
    )


def _register_breeding(toolbox: Toolbox, chosen: Preset, full: Any, rng: Any) -> None:
    select, vary = chosen.select, chosen.vary
    if full.selection == "roulette":  # a cell's own individual mates with a neighbour
        select, vary = select_roulette, partial(vary, elitism=False, occupant="parent")
    toolbox.register("mate", chosen.mate, rng=rng)
    toolbox.register("select", select, rng=rng)
    toolbox.register("vary", vary, cxpb=full.cxpb, mutpb=full.mutpb)
    toolbox.register("inject", named_injection(full.injection, full.hints))
    spread = SPREADS[full.spread]
    toolbox.register(
        "spread", spread, **{"seed": toolbox.seed} if spread is spread_from_centres else {}
    )


def _individual(
    initialise: Callable[..., Genome], traits: dict[str, Any], *args: Any, **kwargs: Any
) -> Genome:
    individual = initialise(*args, **kwargs)
    individual.traits = replace(individual.traits, **traits)
    return individual


def _with_direct_genes(
    container: type[Genome], direct: Encoding, initialise: Callable[[], Genome]
) -> Genome:
    return init_from_model(container, direct, initialise())


def _population(toolbox: Toolbox, n: int) -> list[Genome]:
    # Looks `individual` up at each call, so that registering another one takes effect.
    check_number("the population", n, 0, whole=True)
    check_memory(n, len(toolbox.words), toolbox.network)
    return [toolbox.individual() for _ in range(n)]
