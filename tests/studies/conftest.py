import pytest

from deap_wordle.reports.figures import Image
from tests.reports.conftest import real, recorded

__all__ = ["real", "recorded"]


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    """A page's plots take longer than these runs do. A module's own fixtures still draw them."""
    monkeypatch.setattr("deap_wordle.studies.page.draw", lambda *_, **__: Image("data:,", 1))
