"""The files that a job reads a model from, and writes to."""

import os
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.policy.files import load_model
from deap_wordle.policy.model import Model
from deap_wordle.runs.folder import RunFolder


def open_model(path: Path | None) -> Model:
    """A model file, a run's champion, `general` or, for no path or `bundled`, the bundled one."""
    if path is None or (path == Path("bundled") and not path.exists()):
        return load_model()
    if path.is_dir():
        return RunFolder(path).read_champion()
    run = RunFolder(path.parent)
    return run.read_champion() if path == run.champion else load_model(path)


def check_new_file(path: Path) -> None:
    """Raise an error, before any work is done, unless a new file can be made at `path`."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists: choose another name, or remove it")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: the folder {path.parent} cannot be written to; choose another")
