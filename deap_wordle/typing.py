"""Names for the types that annotations use throughout the package."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Rng = np.random.Generator

Words = Iterable[str]
#: Values by name, such as settings, a row of a table, or a file's arrays.
Values = dict[str, Any]
#: Whatever a toolbox may register, a `map` too.
Function = Callable[..., Any]
#: Takes a one-line message for the user.
Notify = Callable[[str], Any]
