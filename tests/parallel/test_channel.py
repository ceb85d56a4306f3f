import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.channel import TIMEOUTS, Timeouts, read_timeouts
from deap_wordle.parallel.coordinator import ssh_command


@pytest.mark.parametrize(
    "text", ["silent_host=60,host_start=0.5", " host_start = .5  silent_host=60, "]
)
def test_the_environment_changes_only_those_that_it_names(monkeypatch, text):
    monkeypatch.setenv(TIMEOUTS, text)
    assert read_timeouts() == Timeouts(0.5, 60, 15, 10)
    assert "silent_host=60" in ssh_command("lab", "here", "there")[-1]


@pytest.mark.parametrize(
    "text", ["60", "silent=60", "silent_host", "silent_host=1", "host_start=nan", "host_start=1m"]
)
def test_a_bad_value_is_named(monkeypatch, text):
    monkeypatch.setenv(TIMEOUTS, text)
    with pytest.raises(InputError, match=TIMEOUTS):
        read_timeouts()
