"""Host files, and how many workers each host gets."""

import ipaddress
import os
import re
import socket
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from deap_wordle.errors import InputError
from deap_wordle.textfiles import read_text

LOCALHOST = "localhost"
MAX_SLOTS = 4096
_MAX_BYTES = 1_000_000
# No leading dash and nothing that a shell reads: ssh may paste a name into a ProxyCommand.
_WORD = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}"
_NAME = re.compile(rf"(?:{_WORD}@){{0,2}}(?:{_WORD}|(?P<ipv6>[0-9A-Fa-f:.]+))")
_COUNT = re.compile(r"(?:slots=)?([0-9]{1,9})")


@dataclass(frozen=True)
class Host:
    """A machine, named as ssh names it, and how many processes it may run."""

    name: str
    slots: int = 1

    def __post_init__(self) -> None:
        if not _is_host_name(self.name):
            hint = " (a count follows a space, and a port belongs in ~/.ssh/config)"
            raise InputError(f"{self.name[:80]!r} is not a host name{hint * (':' in self.name)}")
        if not 1 <= self.slots <= MAX_SLOTS:
            raise InputError(f"{self.name}: the count must be 1 to {MAX_SLOTS}, not {self.slots}")

    @property
    def is_local(self) -> bool:
        """Whether this is the machine we are on, which needs no ssh."""
        return self.name.lower() in {LOCALHOST, "127.0.0.1", "::1", socket.gethostname().lower()}


def read_hosts(path: str | os.PathLike[str]) -> list[Host]:
    """Read lines of ``[user@]host [count]``. The counts of a repeated host add up."""
    hosts: dict[str, Host] = {}
    text = read_text(path, max_bytes=_MAX_BYTES).removeprefix("\ufeff")
    for number, line in enumerate(text.splitlines(), start=1):
        if fields := line.partition("#")[0].split():
            try:
                host = _parse(*fields)
                earlier = hosts[host.name].slots if host.name in hosts else 0
                hosts[host.name] = Host(host.name, earlier + host.slots)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    if not hosts:
        raise InputError(f"{path}: lists no hosts")
    return list(hosts.values())


def place_workers(workers: int | None, hosts: Sequence[Host] | None) -> dict[str, int]:
    """How many workers to start on each host, beside the origin. Hosts fill in their order.

    The origin takes one of this machine's slots, or is one more if ``hosts`` gives it none.
    """
    if workers is not None and not 1 <= workers <= MAX_SLOTS:
        raise InputError(f"the number of workers must be 1 to {MAX_SLOTS}, not {workers}")
    free: Counter[str] = Counter()
    for host in hosts or [Host(LOCALHOST, workers or 1)]:
        free[LOCALHOST if host.is_local else host.name] += host.slots
    if LOCALHOST in free:
        free[LOCALHOST] -= 1
    slots = list(free.elements())
    if workers is not None and workers > len(slots) + 1:
        raise InputError(
            f"{workers} workers do not fit: the hosts have room for {len(slots) + 1},"
            " this process included"
        )
    return dict(Counter(slots if workers is None else slots[: workers - 1]))


def _parse(name: str, *rest: str) -> Host:
    host = Host(name)
    if not rest:
        return host
    text = " ".join(rest)
    if not (count := _COUNT.fullmatch(text)):
        raise InputError(f"{name}: expected a count of workers, not {text[:80]!r}")
    return Host(name, int(count[1]))


def _is_host_name(name: str) -> bool:
    match = _NAME.fullmatch(name)
    if match and match["ipv6"]:
        try:
            ipaddress.IPv6Address(match["ipv6"])
        except ValueError:
            return False
    return match is not None
