"""An unrecoverable worker error."""


class WorkerError(RuntimeError):
    """A task keeps killing its workers, or the pool cannot start. The message is one line."""
