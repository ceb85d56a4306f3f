"""What the origin tells the other processes about a run."""

from typing import TypedDict


class Sockets(TypedDict):
    """The paths of the broker's two socket files, as one host sees them."""

    tasks: str
    constants: str


class Plan(TypedDict):
    """A run's layout. It travels as JSON."""

    placement: dict[str, int]
    """The number of workers on each host, without the origin."""
    sockets: Sockets
    directory: str
    argv: list[str]
    """The script that workers import, and its arguments; empty if there is none."""
    roster: str | None
