"""Former names."""

from numpy import asarray as to_dense  # noqa: F401

from deap_wordle.networks.published.sparse import Pattern, Sparse, to_sparse  # noqa: F401
