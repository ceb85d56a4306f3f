import pytest

import deap_wordle as dw


@pytest.fixture
def model_file(trained_genome, tmp_path, monkeypatch):
    """`model.npz`, in an otherwise empty current folder."""
    monkeypatch.chdir(tmp_path)
    dw.save_model(trained_genome, "model.npz")
    return tmp_path / "model.npz"
