import os
import shutil

import pytest

import deap_wordle as dw
from tests.reports.pedigrees import KNOWN, KNOWN_WORDS, write_run


def evolve(path, *, ngen=6, size=8, islands=1, words=60, **options):
    """Record a real run, as a script does."""
    options = {"seed": 1, "start_words": 20} | options
    toolbox = dw.make_toolbox(dw.bundled_words()[::20][:words], **options)
    _, logbook = dw.ea_curriculum(
        toolbox.population(n=size),
        toolbox,
        ngen,
        verbose=False,
        islands=islands,
        migration_interval=2,
        recorder=dw.Recorder(path),
    )
    return logbook


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def known(tmp_path):
    return write_run(tmp_path / "known", KNOWN, KNOWN_WORDS, champion=16)


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """A real run on two islands of unequal size, and its logbook. Tests must leave it alone."""
    path = tmp_path_factory.mktemp("reports") / "real"
    logbook = evolve(path, size=11, islands=2, games=16)
    return dw.load_run(path), logbook


@pytest.fixture
def real(recorded):
    return recorded[0]


@pytest.fixture
def copy_of_real(real, tmp_path):
    def copy(name="copy"):
        return shutil.copytree(real.path, tmp_path / name, ignore=shutil.ignore_patterns("check*"))

    return copy


@pytest.fixture(scope="session")
def attending(tmp_path_factory):
    """A short run of the attention network, under a strategy."""
    path = tmp_path_factory.mktemp("reports") / "attention"
    toolbox = dw.make_toolbox(dw.bundled_words()[::40], preset="attention", seed=1, games=8)
    options = {"strategy": dw.make_search("es", toolbox, 4, 3), "recorder": dw.Recorder(path)}
    dw.ea_curriculum(toolbox.population(n=4), toolbox, 3, verbose=False, **options)
    return dw.load_run(path)
