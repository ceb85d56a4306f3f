"""The linear map from a word's tiles to its tail, along which `polish` moves the tails."""

from collections.abc import Iterable

import numpy as np

from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import ALPHABET, WORD_LENGTH
from deap_wordle.operators.ridge import ridge_predict
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats
from deap_wordle.policy.play import one_thread


def tile_flags(vocabulary: Vocabulary) -> Floats:
    """Whether each word has each letter at each position: shape (words, 130)."""
    flags = vocabulary.letters[:, :, None] == np.arange(ALPHABET)
    return np.asarray(flags.reshape(-1, WORD_LENGTH * ALPHABET), np.float32)


def inject_mapped(model: Model, words: Iterable[str]) -> tuple[Model]:
    """Add words in place, with tails from that map as the known words show it.

    Polish never trains on hint grids, so a polished network's latents there say less than this.
    """
    vocabulary, known = model.vocabulary.plus(words), len(model.words)
    if new := vocabulary.words[known:]:
        flags = tile_flags(vocabulary)
        with one_thread():
            _, tails = ridge_predict(flags[:known], model.read_tails(), flags[known:])
        model.add_words(new, tails)
    return (model,)
