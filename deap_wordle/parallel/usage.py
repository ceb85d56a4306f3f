"""Where the origin's time and bytes go."""

from dataclasses import dataclass


@dataclass
class Usage:
    """The origin's totals over one parallel run."""

    bytes_sent: int = 0
    bytes_received: int = 0
    task_seconds: float = 0.0
    """Spent computing its own share of the tasks."""
    waiting_seconds: float = 0.0
    """Spent idle, waiting for a task or a result."""
    job_seconds: float = 0.0
    """The whole job, without the start and end of the pool."""
