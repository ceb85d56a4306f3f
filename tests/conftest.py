import gc
import os
import signal
from types import SimpleNamespace

# The tests run side by side, and so do the processes that they start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONUNBUFFERED", None)  # it hides what a failed write leaves in a buffer
# As setup.cfg has it for this process.
os.environ["PYTHONWARNINGS"] = "error::FutureWarning,error::RuntimeWarning"

import pytest
from hypothesis import settings

import deap_wordle as dw

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# `nohup` and a shell's `&` leave these ignored, here and in every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_finish():
    """Every library is loaded by now, and the garbage collector need not walk them again."""
    gc.freeze()


@pytest.fixture(scope="session")
def some_words():
    """Two hundred words from all over the bundled list."""
    return tuple(dw.bundled_words()[::10][:200])


@pytest.fixture(scope="session")
def trained_genome(some_words):
    """A briefly trained champion that knows `some_words`. Copy it before changing it."""
    toolbox = dw.make_toolbox(some_words, seed=1, games=48)
    population, _ = dw.ea_curriculum(toolbox.population(n=16), toolbox, 10, verbose=False)
    return dw.choose_champion(population)


@pytest.fixture(scope="session")
def dense_genome(some_words):
    """An untrained `classic` genome with biases. Copy it before changing it."""
    toolbox = dw.make_toolbox(some_words, seed=1, preset="classic", start_words="all")
    return toolbox.mutate(toolbox.individual(), indpb=1.0)[0]


@pytest.fixture(params=["trained_genome", "dense_genome"])
def any_genome(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def words_only(monkeypatch):
    """A run's page without its plots, which take most of its time."""
    image = SimpleNamespace(url="data:,", height=1)
    monkeypatch.setattr("deap_wordle.reports.page.draw", lambda *_, **__: image)


@pytest.fixture
def unrendered(monkeypatch):
    """Every plot is made, but not turned into an image."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
