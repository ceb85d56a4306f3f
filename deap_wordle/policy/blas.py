from functools import cache

from deap_wordle.policy.play import blas_libraries
from deap_wordle.policy.play import one_thread as one_thread  # FORWARD


@cache  # FORWARD: it moves to the published network
def favours_small_products() -> bool:
    """Whether many small products beat one large one, as with OpenBLAS on AVX-512."""
    kernels = {library.get("architecture") for library in blas_libraries().info()}
    return bool(kernels & {"SkylakeX", "Cooperlake", "SapphireRapids"})
