"""The fault that more time cannot mend."""


class WorkerError(RuntimeError):
    """A task keeps killing its workers, or the pool cannot start. The message is one line."""
