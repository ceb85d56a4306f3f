"""Former names."""

from functools import partial

from deap_wordle.operators import encoding
from deap_wordle.policy.registry import default_network

ENCODINGS = encoding.encoding_names(default_network())
choose_encoding = partial(encoding.choose_encoding, network=default_network())
