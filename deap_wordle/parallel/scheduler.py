"""The hosts of a SLURM, PBS or SGE job, as SCOOP finds them."""

import os
import socket
from collections import Counter
from collections.abc import Callable

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import LOCALHOST, Host, place_workers


def job_hosts(workers: int | None, notify: Callable[[str], None]) -> list[Host] | None:
    """The job's nodes, this one first and with room for what the rest lack; None outside a job."""
    from deap_wordle.parallel.engine import utils

    scheduler = utils.getEnv()
    # Where srun started a copy of this command for each task, the other nodes are taken.
    if scheduler == "other" or workers == 1 or os.getenv("SLURM_STEP_NUM_TASKS", "1") != "1":
        return None
    here = {_short(socket.gethostname()), _short(os.getenv("SLURMD_NODENAME", LOCALHOST))}
    slots = Counter({LOCALHOST: 0})
    try:
        cores = int(os.getenv("SLURM_CPUS_PER_TASK", "1"))
        for name, count in utils.getHosts():
            slots[LOCALHOST if _short(name) in here else name] += count * cores
        slots[LOCALHOST] += max((workers or 1) - slots.total(), 0)
        hosts = [Host(name, count) for name, count in slots.items() if count]
    except Exception as error:  # SCOOP checks nothing, so it may be of any kind.
        cause = f"cannot list the nodes of this {scheduler} job ({type(error).__name__}: {error})"
        if workers is None:
            raise InputError(f"{cause}; give -n N, or --hosts FILE") from None
        notify(f"{cause}; all workers run on this machine")
        return None
    if others := place_workers(workers, hosts).keys() - {LOCALHOST}:
        notify(f"starting workers by ssh on {len(others)} other node(s) of this {scheduler} job")
    return hosts


def _short(name: str) -> str:
    return name.lower().partition(".")[0]
