import io
import sys

import pytest

import deap_wordle as dw
from tests.runs.ways import command


@pytest.fixture
def model_file(trained_genome, tmp_path, monkeypatch):
    """`model.npz`, in an otherwise empty current folder."""
    monkeypatch.chdir(tmp_path)
    dw.save_model(trained_genome, "model.npz")
    return tmp_path / "model.npz"


@pytest.fixture
def output(capsys, monkeypatch):
    """What a command that succeeds prints, given some replies."""

    def output(line, *replies):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{reply}\n" for reply in replies)))
        assert command(*line.split()) == 0
        return capsys.readouterr()

    return output
