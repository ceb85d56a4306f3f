"""One seed gives one run on any engine. Those that open ports get a network of their own."""

import json
import subprocess
import sys

import pytest

from tests.parallel import engines
from tests.parallel.namespaces import private_machine
from tests.parallel.processes import PATIENCE

pytestmark = pytest.mark.usefixtures("mark")


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    return engines.outcomes(map, tmp_path_factory.mktemp("serial"))


@pytest.mark.parametrize(
    ("launcher", "engine", "opens_ports"),
    [
        (["-m", "deap_wordle", "launch", "-n", "2"], "scoop", False),
        pytest.param(["-m", "scoop", "-n", "2"], "scoop", True, marks=pytest.mark.slow),
        ([], "multiprocessing", False),
        pytest.param([], "dask", True, marks=pytest.mark.slow),
    ],
    ids=["launch", "stock scoop", "multiprocessing", "dask"],
)
def test_an_engine_gives_the_serial_runs(serial, tmp_path, launcher, engine, opens_ports):
    command = [sys.executable, *launcher, engines.__file__, engine, tmp_path]
    if opens_ports:
        with private_machine() as machine:
            done = machine.run(command, cwd=tmp_path)
    else:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    # Stock SCOOP exits with 0 whatever happens.
    assert (tmp_path / "outcomes.json").exists(), done.stdout + done.stderr
    assert json.loads((tmp_path / "outcomes.json").read_text()) == serial
