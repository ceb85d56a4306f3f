"""Ways to play the same games, for `speed.py`.

Each takes genomes and games, and returns a function that plays them and gives the guesses that
each game took: shape (genomes, games). Work that a script would do once is done before that.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import isqrt
from typing import Any

import numpy as np

import deap_wordle as dw
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.words import Vocabulary
from deap_wordle.game.words import features as own_values
from deap_wordle.networks.attention import passes
from deap_wordle.networks.attention.embeddings import spelled_table
from deap_wordle.networks.attention.weights import split_layers

Contender = Callable[[], Any]
MAX_GUESSES, LOSS = 6, 7
COLOURS = np.arange(243)[:, None] // 3 ** np.arange(5) % 3  # of each code


@cache
def _table(words: tuple[str, ...]) -> Any:
    """The code of every guess (rows) at every answer (columns)."""
    vocabulary, numbers = Vocabulary.of(words), np.arange(len(words))
    return np.array([feedback_codes(vocabulary, guess, numbers) for guess in numbers], np.uint8)


def _openers(games: dw.Games) -> Any:
    return games.openers[:, 0] if games.openers.size else np.full(len(games.answers), -1)


def ours(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    return lambda: [outcome.turns for outcome in dw.play_population(genomes, games)]


def with_jax(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    """All games in step, compiled, and mapped over the population, as with evosax."""
    make = _published if genomes[0].network.name == "published" else _attention
    return make(genomes, games)


def _published(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    import jax
    import jax.numpy as jnp

    table = jnp.asarray(_table(genomes[0].words))
    letters = jnp.asarray([[ord(letter) - ord("a") for letter in w] for w in genomes[0].words])
    colours = jnp.asarray(COLOURS)

    def one_genome(layers: Any, embeddings: Any, answers: Any, openers: Any) -> Any:
        (w1, b1), (w2, b2), (w3, b3), (w4, b4), (w5, b5) = layers
        state, turns = b3[None], jnp.full(len(answers), LOSS)  # the first turn is shared
        played = jnp.zeros((len(answers), 0), int)
        for turn in range(MAX_GUESSES):
            scores = (jax.nn.relu(jax.nn.relu(state) @ w4 + b4) @ w5 + b5) @ embeddings
            if turn == 0:
                guesses = jnp.where(openers < 0, scores.argmax(), openers)
            else:
                guesses = (
                    scores.at[jnp.arange(len(answers))[:, None], played].set(-jnp.inf).argmax(1)
                )
            turns = jnp.where(guesses == answers, jnp.minimum(turns, turn + 1), turns)
            if turn < MAX_GUESSES - 1:
                played = jnp.column_stack([played, guesses])
                tiles = (
                    jax.nn.one_hot(letters[guesses], 26),
                    jax.nn.one_hot(colours[table[guesses, answers]], 3),
                )
                rows = jnp.concatenate(tiles, 2).reshape(len(answers), -1)
                state += (jax.nn.relu(rows @ w1 + b1) @ w2 + b2) @ w3[64 * turn : 64 * turn + 64]
        return turns

    parts = [
        ([tuple(layer) for layer in g.copy().layers.values()], g.embeddings()) for g in genomes
    ]
    stacked = jax.tree.map(lambda *arrays: jnp.stack(arrays), *parts)
    compiled = jax.jit(jax.vmap(one_genome, (0, 0, None, None)))
    return lambda: np.asarray(compiled(*stacked, games.answers, _openers(games)))


def _attention(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    """For spelled tails, with no evidence tile by tile. It has our tables, and the row layer's."""
    import jax
    import jax.numpy as jnp

    words = genomes[0].vocabulary
    features = spelled_table(words)
    heads = (np.arange(len(features.letters)) >= features.split).astype(int)
    every_row = np.broadcast_arrays(words.letters[:, None], COLOURS)
    places = own_values(every_row[0], words.rules, every_row[1])  # (words, codes, 10)
    tables = _table(genomes[0].words), features.values, features.having, features.own.T
    table, values, having, own = map(jnp.asarray, tables)
    starts, strides = map(jnp.asarray, passes.row_cases(COLOURS))
    places, pairs = jnp.asarray(places), jnp.asarray(features.pairs)
    first, second = np.triu_indices(10, 1)
    kinds = np.eye(3, dtype=np.float32)[first // 5 + second // 5]

    def rounded(x: Any) -> Any:
        return jnp.rint(x / passes.STEP) * passes.STEP

    def above_least(gains: Any) -> Any:
        return rounded(gains) - rounded(gains).min()

    def split(w: Any, attention: Any, shortlist: Any) -> Any:
        held = attention > 0
        stride = jnp.ceil(jnp.sqrt(held.sum() / passes.SAMPLE)).astype(int)
        kept = held & ((held.cumsum() - 1) % stride == 0)
        (sample,) = jnp.nonzero(kept, size=isqrt(passes.SAMPLE * len(words)) + 1)
        weights = attention[sample] * (jnp.arange(len(sample)) < kept.sum())
        bits, ones = pairs[shortlist[:, None], sample].astype(int), jax.lax.population_count
        masses = jax.vmap(
            lambda groups, size: jnp.bincount(groups, weights, length=size), (0, None)
        )
        which = jnp.sqrt(jnp.sqrt(masses(bits, 4**5))).sum(1)
        count = jnp.sqrt(masses(5 * ones(bits >> 5) + ones(bits), 6**2)).sum(1)
        scales = w["split"] * jnp.array(passes.SPLIT_GAINS) * jnp.exp(w["gain"][2] / 2)
        return above_least(scales @ jnp.log(jnp.stack([which, count])))

    def overlap(w: Any, shares: Any, favourites: Any, context: Any) -> Any:
        weights, held = jax.lax.top_k(shares, passes.FEW)
        x = having[own[favourites][..., None], held].astype(float)  # (favourites, own, held)
        x -= (x @ weights)[..., None]
        squares = jnp.einsum("sih,sjh,h->sij", x, x, weights)[:, first, second] ** 2 @ kinds
        return above_least(squares @ (16 * w["overlap"] @ context[:2]))

    def choose(w: Any, evidence: Any, played: Any) -> Any:
        evidence -= evidence.max()
        attention = jnp.where(evidence > -passes.REACH, jnp.exp(evidence), 0)
        total, urgency = attention.sum(), 5 / (MAX_GUESSES - len(played)) - 2
        context = jnp.array([1, jnp.log(total) / 2 - 1, 2 / total - 1, urgency])
        mean = attention @ values / total
        spread = 4 * jnp.abs(mean - mean**2)
        of_letter = mean[features.letters], spread[features.letters]
        x = jnp.stack([mean, spread, jnp.sqrt(spread), *of_letter], 1)
        hidden = jax.nn.relu(jnp.einsum("fi,fui->fu", x, w["hidden"][heads] / 2))
        latent = (jnp.concatenate([x, hidden], 1) * w["output"][heads]).sum(1) * (1 - 1 / total)
        trust = rounded(jnp.exp(context @ w["trust"] + 1) / total) + passes.STEP
        scores = values @ rounded(latent.clip(-passes.LIMIT, passes.LIMIT)) + trust * attention
        best, shortlist = jax.lax.top_k(scores.at[played].set(-jnp.inf), passes.SHORTLIST)
        best += split(w, attention, shortlist)
        gains = overlap(w, attention / total, shortlist[: passes.FAVOURITES], context)
        best = best.at[: passes.FAVOURITES].add(gains * ((attention > 0).sum() <= passes.FEW))
        return jnp.where(best == best.max(), shortlist, len(words)).min()

    def one_game(w: Any, worth: Any, answer: Any, opener: Any) -> Any:
        evidence, played, turns = jnp.zeros(len(words)), jnp.zeros(0, int), LOSS
        guess = jnp.where(opener < 0, choose(w, evidence, played), opener)  # shared by the games
        for turn in range(1, MAX_GUESSES + 1):
            turns = jnp.where(guess == answer, jnp.minimum(turns, turn), turns)
            if turn < MAX_GUESSES:
                code, played = table[guess, answer], jnp.append(played, guess)
                cases = (strides[code][:, None] * having[places[guess, code]]).sum(0)
                evidence += worth[starts[code] + cases]
                guess = choose(w, evidence, played)
        return turns

    layers = split_layers(np.array([genome.weights for genome in genomes]))
    compiled = jax.jit(jax.vmap(jax.vmap(one_game, (None, None, 0, 0)), (0, 0, None, None)))
    arguments = layers, passes.row_evidence(layers, 5), games.answers, _openers(games)
    return lambda: np.asarray(compiled(*arguments))
