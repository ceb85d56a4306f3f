"""Ways to play the same games, for `speed.py`.

Each takes genomes and games, and returns a function that plays them and gives the guesses that
each game took: shape (genomes, games). Work that a script would do once is done before that.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

import deap_wordle as dw
from deap_wordle.game.feedback import feedback_codes
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.attention import passes
from deap_wordle.networks.attention.embeddings import Table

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
    """Like ours, it drops unused features, and takes a variance of zeros and ones from the mean."""
    import jax
    import jax.numpy as jnp

    features = Table(genomes[0].embeddings().T, genomes[0].rules)
    heads = (np.arange(len(features.places)) >= features.split).astype(int)
    values, own = jnp.asarray(features.values), jnp.asarray(features.own.T)
    table, colours = jnp.asarray(_table(genomes[0].words)), jnp.asarray(COLOURS)
    # The letter of each of a word's own features; its counts are in the order of the features.
    own_letters = jnp.asarray(features.letters)[own]
    first, second, runs = passes.feature_pairs(10)
    kinds = np.array([np.isin(np.arange(len(first)), np.r_[run]) for run in runs], np.float32)

    def rounded(x: Any, step: float = passes.STEP) -> Any:
        return jnp.rint(x / step) * step

    def first_pass(w: Any, guesses: Any, shown: Any) -> Any:
        counted, placed = jnp.split(own_letters[guesses], 2, 1)
        same = counted[:, :, None] == placed[:, None]
        copy = jnp.tril(counted[:, :, None] == counted[:, None], -1).sum(2)
        order = same.sum(2) - 1 - 2 * copy
        counts = (same * w["letter"][shown][:, None]).sum(2) + order * w["letter"][3]
        return rounded(
            passes.GAIN * jnp.concatenate([counts, w["tile"][shown]], 1), passes.FIRST_STEP
        )

    def second_pass(w: Any, latents: Any, played: Any) -> Any:
        rows, scores = jnp.arange(len(latents))[:, None], latents @ values.T
        scores -= scores.max(1, keepdims=True)
        attention = jnp.where(scores > -passes.REACH, jnp.exp(scores), 0)
        total = attention.sum(1, keepdims=True)
        urgency = 5 / (MAX_GUESSES - played.shape[1]) - 2
        context = jnp.hstack([total**0, jnp.log(total) / 2 - 1, 2 / total - 1, urgency * total**0])
        mean = attention @ values / total
        spread = 4 * jnp.abs(mean - mean**2)
        of_letter = mean[:, features.letters], spread[:, features.letters]
        x = jnp.stack([mean, spread, jnp.sqrt(spread), *of_letter], 2)
        hidden = jax.nn.relu(jnp.einsum("gfi,fui->gfu", x, w["hidden"][heads] / 2))
        out = (jnp.concatenate([x, hidden], 2) * w["output"][heads]).sum(2)
        trust = rounded(jnp.exp(context @ w["trust"] + 1)[:, None] / total) + passes.STEP
        scores = (
            rounded((out * (1 - 1 / total)).clip(-passes.LIMIT, passes.LIMIT)) @ values.T
            + trust * attention
        )
        scores = scores.at[rows, played].set(-jnp.inf)
        if genomes[0].network.moments < 3:
            return scores.argmax(1)
        best, shortlist = jax.lax.top_k(scores, passes.SHORTLIST)
        weights, held = jax.lax.top_k(attention / total, passes.FEW)
        x = values[held[:, None, None], own[shortlist][..., None]]  # (games, shortlist, own, held)
        x -= jnp.einsum("gsoh,gh->gso", x, weights)[..., None]
        squares = jnp.einsum("gsih,gsjh,gh->gsij", x, x, weights)[..., first, second] ** 2 @ kinds.T
        gains = rounded(jnp.einsum("gsk,kc,gc->gs", squares, 16 * w["overlap"], context[:, :2]))
        best += gains * ((attention > 0).sum(1, keepdims=True) <= passes.FEW)
        return jnp.where(best == best.max(1, keepdims=True), shortlist, len(values)).min(1)

    def one_genome(w: Any, answers: Any, openers: Any) -> Any:
        rows, turns = jnp.arange(len(answers))[:, None], jnp.full(len(answers), LOSS)
        latents, played = jnp.zeros((len(answers), len(heads))), jnp.zeros((len(answers), 0), int)
        guesses = jnp.where(openers < 0, second_pass(w, latents[:1], played[:1]), openers)
        for turn in range(1, MAX_GUESSES + 1):
            turns = jnp.where(guesses == answers, jnp.minimum(turns, turn), turns)
            if turn < MAX_GUESSES:
                added = first_pass(w, guesses, colours[table[guesses, answers]])
                latents = latents.at[rows, own[guesses]].add(added)
                played = jnp.column_stack([played, guesses])
                guesses = second_pass(w, latents, played)
        return turns

    stacked = jax.tree.map(lambda *arrays: jnp.stack(arrays), *(g.copy().layers for g in genomes))
    compiled = jax.jit(jax.vmap(one_genome, (0, None, None)))
    return lambda: np.asarray(compiled(stacked, games.answers, _openers(games)))
