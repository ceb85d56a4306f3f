from functools import partial

import pytest

import deap_wordle as dw


@pytest.fixture(autouse=True)
def cheap_records(monkeypatch):
    """Few games measure a shock, and nothing waits for the disk."""
    few = partial(dw.sample_games, count=6)
    monkeypatch.setattr("deap_wordle.evolution.evaluation._SHOCK_GAMES", few)
    monkeypatch.setattr("os.fsync", lambda file: None)
