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
