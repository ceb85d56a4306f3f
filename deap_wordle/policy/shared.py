"""Values that never change once they are made."""

from typing import Any, Self


class Shared:
    """Clones share such a value, and a worker keeps it from one task to the next."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
