"""Other ways to play the same games, for `speed.py`.

Each takes genomes and games, and returns a function that plays them and gives the guesses that
each game took: shape (genomes, games). Work that a script would do once is done before that.
"""

import importlib.util
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from players import feedback_table

import deap_wordle as dw
from deap_wordle.game.feedback import COLOURS, LOSS, MAX_GUESSES
from deap_wordle.policy.network import turn_inputs
from deap_wordle.policy.play import play

Contender = Callable[[], Any]
_table = cache(lambda words: feedback_table(list(words)).astype(np.uint8))


def _openers(games: dw.Games) -> Any:
    return games.openers[:, 0] if games.openers.size else np.full(len(games.answers), -1)


def ours(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    return lambda: [play(genome, games).turns for genome in genomes]


def one_at_a_time(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    """A forward pass for each guess of each game, with the colours looked up in a table."""
    table, letters = _table(genomes[0].words), genomes[0].vocabulary.letters

    def one_game(layers: Any, embeddings: Any, answer: int, opener: int) -> int:
        (w1, b1), (w2, b2), (w3, b3), (w4, b4), (w5, b5) = layers
        trunk, played = np.zeros((6, 64), np.float32), []
        for turn in range(MAX_GUESSES):
            if turn == 0 and opener >= 0:
                guess = opener
            else:
                hidden = np.maximum(np.maximum(trunk[:5].ravel() @ w3 + b3, 0) @ w4 + b4, 0)
                scores = (hidden @ w5 + b5) @ embeddings
                scores[played] = -np.inf
                guess = scores.argmax()
            if guess == answer:
                return turn + 1
            played.append(guess)
            (row,) = turn_inputs(letters[guess, None], table[guess, answer, None])
            trunk[turn] = np.maximum(row @ w1 + b1, 0) @ w2 + b2
        return LOSS

    def one_genome(genome: dw.Model) -> list[int]:
        parts = list(genome.layers.values()), genome.embeddings()
        return [
            one_game(*parts, *game) for game in zip(games.answers, _openers(games), strict=True)
        ]

    return lambda: [one_genome(genome) for genome in genomes]


def with_jax(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
    """All games in step, compiled, and mapped over the population, as with evosax."""
    import jax
    import jax.numpy as jnp

    table = jnp.asarray(_table(genomes[0].words))
    letters, colours = jnp.asarray(genomes[0].vocabulary.letters), jnp.asarray(COLOURS)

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

    parts = [([tuple(layer) for layer in g.layers.values()], g.embeddings()) for g in genomes]
    stacked = jax.tree.map(lambda *arrays: jnp.stack(arrays), *parts)
    compiled = jax.jit(jax.vmap(one_genome, (0, 0, None, None)))
    return lambda: np.asarray(compiled(*stacked, games.answers, _openers(games)))


def from_sketch(path: Path) -> Callable[[Sequence[dw.Model], dw.Games], Contender]:
    """The evaluator of a script with `Game(words).play((weights, tails), answers, openers)`."""
    spec: Any = importlib.util.spec_from_file_location("sketch", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    game_of = cache(module.Game)

    def sketch(genomes: Sequence[dw.Model], games: dw.Games) -> Contender:
        game, openers = game_of(genomes[0].words), _openers(games)
        return lambda: [game.play((g.weights, g.tails), games.answers, openers)[0] for g in genomes]

    return sketch
