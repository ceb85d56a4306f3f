"""Assembling a toolbox from a preset and the user's choices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Literal

import psutil

from deap_wordle.errors import InputError, check_number, check_type
from deap_wordle.evolution.curricula import teaching_order
from deap_wordle.evolution.presets import PRESETS, SPREADS
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.rules import Rules
from deap_wordle.operators.context import Purpose, derive_stream
from deap_wordle.operators.encoding import Encoding, choose_encoding
from deap_wordle.operators.genome import Population
from deap_wordle.operators.initialise import Founders
from deap_wordle.operators.inject import named_injection
from deap_wordle.operators.score import evaluate_games, sample_games, three_games_per_word
from deap_wordle.operators.select import select_roulette
from deap_wordle.operators.variation import mate_blend, mutate_genes
from deap_wordle.policy.model import Traits
from deap_wordle.policy.network import Network, NetworkChoice, choose_network
from deap_wordle.typing import Words

_COPIES = 3  # parents, their offspring and the last recorded generation are alive together


def make_toolbox(
    words: Words | None = None,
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
    order: str | Words = "shuffled",
    guesses: Words | None = None,
    hard: bool = False,
    game: str | None = None,
    rules: Rules | None = None,
    network: NetworkChoice | None = None,
) -> Toolbox:
    """A toolbox for a loop of ours, yours or DEAP's. None keeps the preset's choice.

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
    :param encoding: `tied`, `symmetric`, `direct` or your own `Encoding`.
    :param selection: `ranked`, or the earlier published `roulette`.
    :param order: of the curriculum: `shuffled`, `file`, or the words to teach first.
    :param guesses: further words that may be played, and are never the answer.
    :param hard: play in hard mode.
    :param game: `wordle`, `dordle`, `quordle`, `octordle`, `fibble`, `counts` or `mastermind`.
    :param rules: instead, any `Rules`: the letters, the turns, the marking and the boards.
    :param network: `published`, another of ours, or your own `Network`, as a class or an instance.
    """
    check_number("seed", seed, 0)
    check_type("hard", hard, bool)
    if not (
        isinstance(weights, Sequence)
        and weights
        and all(isinstance(one, Real) and one for one in weights)
    ):
        raise InputError(f"weights must be numbers other than 0, such as (1.0,), not {weights!r}")
    if rules is not None and (game or not isinstance(rules, Rules)):
        raise InputError("give either game, or rules such as Rules(length=4)")
    toolbox = Toolbox()
    toolbox.settings = Settings(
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
        game=game,
    )
    full = toolbox.settings.in_full()
    guesses = () if guesses is None else guesses
    if rules is None and not isinstance(words, str | None) and not isinstance(guesses, str):
        words = list(words)
        guesses = list(guesses)
        rules = full.rules_for([*words, *guesses])  # a preset may take the letters from the words
    rules = rules or full.rules()
    rules.check_hard(hard)
    words = full.default_words(rules) if words is None else words
    toolbox.vocabulary = listed = teaching_order(words, guesses, order, seed, rules)
    toolbox.seed = int(seed)
    toolbox.hard = hard
    toolbox.preset = preset
    toolbox.order = order if isinstance(order, str) else "given"

    chosen = PRESETS[preset]
    network = choose_network(chosen.network if network is None else network, listed)
    if chosen.network == "published" != network.name:  # its encodings and operators suit no other
        mutate = partial(mutate_genes, sigma=(0.2 * network.scale, 1.5 * network.scale))
        chosen = replace(chosen, encoding="direct", mutate=mutate, mate=mate_blend, initialise=None)
    encoding = chosen.encoding if encoding is None else encoding
    toolbox.encoding = source = choose_encoding(encoding, listed, network)
    # Every weight can be a gene under any preset. Another encoding brings its own founders.
    if source.name == "direct" != chosen.encoding:
        source = choose_encoding(chosen.encoding, listed, network)
    elif source.name != chosen.encoding:
        chosen = replace(chosen, mutate=mutate_genes, mate=mate_blend, initialise=None)
    if full.selection == "roulette":  # a cell's own individual mates with a neighbour
        vary = partial(chosen.vary, elitism=False, occupant="parent")
        chosen = replace(chosen, select=select_roulette, vary=vary)

    rng = derive_stream(seed, Purpose.TOOLBOX)
    known = listed.first(len(listed) if full.start_words == "all" else full.start_words)
    traits = Traits(injection=full.injection, hints=full.hints, hard=hard, games=full.games or 0)
    founders = Founders(
        tuple(weights), toolbox.encoding, known, traits, rng, chosen.initialise or source
    )
    toolbox.register("individual", founders.draw)
    toolbox.register("population", _population, toolbox)
    toolbox.register("from_genes", founders.from_genes)
    toolbox.register("from_model", founders.from_model)
    toolbox.register(
        "games", partial(sample_games, count=full.games) if full.games else three_games_per_word
    )
    toolbox.register(
        "evaluate",
        evaluate_games,
        colour_credit=full.colour_credit,
        games=toolbox.current_games,
        seed=toolbox.seed,
    )
    toolbox.register("mutate", chosen.mutate, rng=rng)
    toolbox.register("mate", chosen.mate, rng=rng)
    toolbox.register("select", chosen.select, rng=rng)
    toolbox.register("vary", chosen.vary, cxpb=full.cxpb, mutpb=full.mutpb)
    toolbox.register("inject", named_injection(full.injection, full.hints))
    centres = {"seed": toolbox.seed} if full.spread == "scattered" else {}
    toolbox.register("spread", SPREADS[full.spread], **centres)
    return toolbox


def _population(toolbox: Toolbox, n: int) -> Population:
    # Looks `individual` up at each call, so that registering another one takes effect.
    check_number("the population", n, 0)
    check_memory(n, len(toolbox.words), toolbox.network)
    return [toolbox.individual() for _ in range(n)]


def check_memory(population: int, words: int, network: Network) -> None:
    """Raise an error if so many genomes, once they know all the words, will not fit in memory."""
    needed = _COPIES * network.genome_bytes(words) * population
    total = psutil.virtual_memory().total
    if needed > total:
        raise InputError(
            f"a population of {population:,} with {words:,} words needs about "
            f"{needed // 10**9:,} GB of memory, and this machine has {total // 10**9:,} GB"
        )
