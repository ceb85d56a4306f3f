"""Former names."""

from deap_wordle.operators.encoding import Direct, Encoding, Genes  # noqa: F401
