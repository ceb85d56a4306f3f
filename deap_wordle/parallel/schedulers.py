"""The nodes of the SLURM, PBS or SGE job that this process is in."""

import os
import re
import socket
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import LOCALHOST, Host


def job_hosts(workers: int | None, notify: Callable[[str], None]) -> list[Host] | None:
    """The nodes of any job, this one first. They share any workers that exceed their slots."""
    found = [_SCHEDULERS[variable] for variable in _SCHEDULERS if variable in os.environ]
    if not found or workers == 1:
        return None
    scheduler, nodes = found[0]
    copies = os.getenv("SLURM_STEP_NUM_TASKS", "1")
    if copies != "1":
        notify(
            f"srun started {copies} copies of this command, and each keeps its workers on its own "
            "node; for one run on the whole job, leave srun out"
        )
        return None
    here = {_short(socket.gethostname()), _short(os.getenv("SLURMD_NODENAME", LOCALHOST))}
    slots = Counter({LOCALHOST: 0})
    try:
        for name, count in nodes():
            slots[LOCALHOST if _short(name) in here else name] += count
        names = list(slots.elements())
        if not names:
            raise ValueError("it lists none")
        size = max(workers or 0, len(names))
        shares = Counter(names[place * len(names) // size] for place in range(size))
        hosts = [Host(*share) for share in shares.items()]
    except (OSError, LookupError, ValueError, subprocess.SubprocessError) as error:
        cause = f"cannot list the nodes of this {scheduler} job ({type(error).__name__}: {error})"
        if workers is None:
            raise InputError(f"{cause}; give -n N, or --hosts FILE") from None
        notify(f"{cause}; all workers run on this machine")
        return None
    if size > len(names):
        notify(
            f"warning: {workers} workers must share the {len(names)} slots of this {scheduler} "
            "job; ask for fewer workers, or more cores"
        )
    return hosts


def _slurm_nodes() -> Iterable[tuple[str, int]]:
    """A slot is a CPU that the job holds, however many tasks it asked for. See sbatch(1)."""
    nodes = os.getenv("SLURM_JOB_NODELIST") or os.environ["SLURM_NODELIST"]
    names = subprocess.check_output(["scontrol", "show", "hostnames", nodes], text=True).split()
    listed = os.environ["SLURM_JOB_CPUS_PER_NODE"]  # 72(x2),36 means 72, 72 and 36.
    groups = re.findall(r"(\d+)(?:\(x(\d{1,6})\))?", listed)
    counts = [int(count) for count, times in groups for _ in range(int(times or 1))]
    return zip(names, counts, strict=True)


def _pbs_nodes() -> Iterable[tuple[str, int]]:
    """The file has a line for each MPI process, and ``NCPUS`` is the CPUs of one chunk.

    Without ``mpiprocs`` a line is a whole chunk, and several chunks may share a host. With a
    process for each CPU, every host has a multiple of ``NCPUS`` lines, and a line is one CPU.
    """
    lines = Counter(Path(os.environ["PBS_NODEFILE"]).read_text("utf-8").split())
    cpus = max(int(os.getenv("NCPUS", 1)), 1)
    per_line = cpus if any(count % cpus for count in lines.values()) else 1
    return [(name, count * per_line) for name, count in lines.items()]


def _sge_nodes() -> Iterable[tuple[str, int]]:
    """Each line starts with a host and its slots. See sge_pe(5)."""
    rows = map(str.split, Path(os.environ["PE_HOSTFILE"]).read_text("utf-8").splitlines())
    return [(row[0], int(row[1])) for row in rows if row]


def _short(name: str) -> str:
    return name.lower().partition(".")[0]


# The variable that shows each scheduler, and its nodes with their slots.
_SCHEDULERS = {
    "SLURM_JOB_NODELIST": ("SLURM", _slurm_nodes),
    "SLURM_NODELIST": ("SLURM", _slurm_nodes),  # Its older name.
    "PBS_ENVIRONMENT": ("PBS", _pbs_nodes),
    "PE_HOSTFILE": ("SGE", _sge_nodes),
}
