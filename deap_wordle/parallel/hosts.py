"""The hosts of a host file or of a SLURM, PBS or SGE job, and how many workers each gets."""

import itertools
import os
import re
import socket
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deap_wordle.disk import StrPath, read_text
from deap_wordle.errors import InputError

LOCALHOST = "localhost"
MAX_SLOTS = 4096
_MAX_BYTES = 1_000_000
_MAX_NAMES = 20_000
# No leading dash and nothing that a shell reads: ssh may paste a name into a ProxyCommand.
_WORD = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}"
_IPV6 = r"(?=.*::|(?:[^:]*:){6})(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f.]{0,15}"
_NAME = re.compile(rf"(?:{_WORD}@){{0,2}}(?:{_WORD}|{_IPV6})")
_COUNT = re.compile(r"(?:(?:slots|workers) ?= ?)?(?:([0-9]{1,9})|all)")
_SPAN = r"[0-9]{1,9}(?:-[0-9]{1,9})?"
_RANGES = re.compile(rf"\[({_SPAN}(?:,{_SPAN})*)\]")


@dataclass(frozen=True)
class Host:
    """A machine, named as ssh names it, and how many processes it may run: None for one a core."""

    name: str
    slots: int | None = 1

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            hint = " (a count follows a space, and a port belongs in ~/.ssh/config)"
            raise InputError(f"{self.name[:80]!r} is not a host name{hint * (':' in self.name)}")
        if self.slots is not None and not 1 <= self.slots <= MAX_SLOTS:
            raise InputError(f"{self.name}: give 1 to {MAX_SLOTS} or 'all', not {self.slots}")

    @property
    def address(self) -> str:
        """Its name, or ``LOCALHOST`` if this is the machine we are on, which needs no ssh."""
        local = self.name.lower() in {LOCALHOST, "127.0.0.1", "::1", socket.gethostname().lower()}
        return LOCALHOST if local else self.name


def read_hosts(path: StrPath) -> list[Host]:
    """Read lines of ``[user@]host [count]``. The counts of a repeated host add up."""
    hosts: dict[str, Host] = {}
    names = itertools.count(1)
    for number, line in enumerate(read_text(path, max_bytes=_MAX_BYTES).splitlines(), 1):
        try:
            for host in _parse(*line.partition("#")[0].split()):
                if next(names) > _MAX_NAMES:
                    raise InputError(f"more than the limit of {_MAX_NAMES:,} names")
                if earlier := hosts.get(host.name):
                    both = host.slots and earlier.slots and host.slots + earlier.slots
                    host = Host(host.name, both)
                hosts[host.name] = host
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not hosts:
        raise InputError(f"{path}: lists no hosts")
    return list(hosts.values())


def hosts_for(path: StrPath | None, workers: int | None) -> list[Host] | None:
    """The hosts of a file, if there is one, or an error unless so many workers fit."""
    hosts = read_hosts(path) if path else None
    place_workers(workers, hosts)
    return hosts


def place_workers(
    workers: int | None, hosts: Sequence[Host] | None, main_waits: bool = False
) -> Counter[str]:
    """How many workers to start on each host, beside the main process. Hosts fill in order.

    The main process takes one of this machine's slots, or is one more if ``hosts`` gives it none.
    If it only waits, a worker takes its place. A host whose cores are yet to be counted is taken
    to have the most.
    """
    if workers is not None and not 1 <= workers <= MAX_SLOTS:
        raise InputError(f"the number of workers must be 1 to {MAX_SLOTS}, not {workers}")
    free: Counter[str] = Counter()
    for host in hosts or [Host(LOCALHOST, workers or 1)]:
        free[host.address] += host.slots or MAX_SLOTS
    if LOCALHOST in free:
        free[LOCALHOST] -= 1
    if workers:
        room = free.total() + 1
        if workers > room:
            raise InputError(
                f"{workers} workers do not fit: the hosts have room for {room},"
                " this process included"
            )
        free = Counter(itertools.islice(free.elements(), workers - 1))
    free[LOCALHOST] += main_waits
    return +free


def _parse(names: str = "", *rest: str) -> Iterator[Host]:
    text = " ".join(rest) or "1"
    count = _COUNT.fullmatch(text)
    if not count:
        raise InputError(f"{names[:80]!r}: expected a count of workers or 'all', not {text[:80]!r}")
    # As in SCOOP, commas part names only in SLURM's notation: "lab,4" is not two hosts.
    pattern = r"(?:[^,\[]|\[[^\]]*)+" if "[" in names else ".+"
    for group in re.findall(pattern, names):
        for name in _expand(group):
            yield Host(name, int(count[1]) if count[1] else None)


def _expand(name: str) -> Iterator[str]:
    """The names in a group such as ``node[01-04,07]``."""
    ranges = _RANGES.search(name)
    if not ranges or name.count("[") > 8:
        yield name
        return
    for span in ranges[1].split(","):
        first, _, last = span.partition("-")
        numbers = range(int(first), int(last or first) + 1)
        if not numbers:
            raise InputError(f"{name[:80]!r}: the range {span} runs backwards")
        for number in numbers:
            yield from _expand(name.replace(ranges[0], f"{number:0{len(first)}}", 1))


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
