import shutil

import pytest

import deap_wordle as dw
from deap_wordle.reports.figures import Image
from tests.reports.conftest import browser
from tests.studies.folders import ARMS

__all__ = ["browser"]


@pytest.fixture(autouse=True, scope="package")
def no_plots():
    """A page's plots take longer than these runs do. The tests of the page draw them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("deap_wordle.studies.page.draw", lambda *_, **__: Image("data:,", 1))
        yield


@pytest.fixture(scope="package")
def unbroken(no_plots, tmp_path_factory):
    """A finished study of two arms on two seeds. Tests must leave it alone."""
    return dw.run_study(ARMS, tmp_path_factory.mktemp("study"), 2, verbose=False)


@pytest.fixture
def copy(unbroken, tmp_path):
    return shutil.copytree(unbroken.path, tmp_path / "copy")


@pytest.fixture(scope="package")
def run(unbroken):
    return unbroken.runs["settings", 1]
