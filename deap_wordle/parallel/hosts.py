"""The hosts of a host file, and how many workers each gets."""

import itertools
import os
import re
import socket
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deap_wordle.errors import InputError
from deap_wordle.textfiles import read_text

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


def read_hosts(path: str | os.PathLike[str]) -> list[Host]:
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
