import pytest

from tests.parallel.conftest import mark, stub_ssh
from tests.runs.conftest import unbroken

__all__ = ["mark", "stub_ssh", "unbroken"]


@pytest.fixture(autouse=True)
def no_real_ssh(monkeypatch):
    """No name in a host file may reach the network. `two_hosts` sets its own, in its namespace."""
    monkeypatch.setenv("DEAP_WORDLE_SSH", "false")
