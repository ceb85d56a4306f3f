"""A run's folder: the names of its files, its lock, and its small records.

Nothing in the files names the folder, so it can be moved or copied.
"""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from deap_wordle.disk import read_text, write_text
from deap_wordle.errors import InputError, UnusableFileError, check_number
from deap_wordle.game.rules import Rules
from deap_wordle.older_formats import upgrade_about, upgrade_progress
from deap_wordle.policy.files import check_version, read_model
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import NetworkChoice
from deap_wordle.typing import Values

#: Of `run.json` and of checkpoints.
FORMAT_VERSION = 4

ABOUT = "run.json"
SETTINGS_FILE = "settings.toml"
WORDS = "vocabulary.txt"
CHECKPOINT = "checkpoint.npz"
SPARE_CHECKPOINT = "checkpoint.previous.npz"
CHAMPION = "champion.npz"
PROGRESS = "progress.json"
REPORT = "report.html"
WORKERS = "workers.json"
LOCK = ".lock"
STUDY_MANIFEST = "study.json"

_MAX_BYTES = 16_000_000
_REBUILD = "to rebuild it from the checkpoint, "


@dataclass(frozen=True)
class Progress:
    """Where a run stood at its last checkpoint."""

    generation: int
    generations: int  # the total asked for
    finished: bool
    champion_id: int | None  # of `champion.npz`; a search's centroid has none
    rows: dict[str, int]  # of each table, with their checksums
    run: str | None = None  # the run's id
    champion_digest: str | None = None  # of the file; None while that is being replaced

    def __post_init__(self) -> None:
        for count in self.generation, self.generations, self.champion_id or 0, *self.rows.values():
            check_number("a count", count, 0, 2**53)


@contextmanager
def locked(folder: Path, lock: BaseFileLock | None = None) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out. A `lock` can be entered again."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = (lock or FileLock(folder / LOCK)).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder}: another process is running in this folder") from None
    with held:
        yield


@contextmanager
def naming_damage(path: Path, remedy: str = "restore it from a copy") -> Iterator[None]:
    """Turn any error from a JSON file's values into one line that names the file."""
    try:
        yield
    except UnusableFileError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path}{line}: damaged; {remedy}") from error


def read_json(path: Path) -> Values:
    """A JSON file's object."""
    text = read_text(path, max_bytes=_MAX_BYTES)
    with naming_damage(path):
        return {**json.loads(text)}


def write_json(path: Path, values: Values) -> None:
    """Write a JSON file atomically."""
    write_text(path, json.dumps(values, indent=2) + "\n")


def read_words(path: Path, rules: Rules) -> list[str]:
    """A run's copy of a word list."""
    words = read_text(path, max_bytes=_MAX_BYTES).split()
    if not words or not all(map(rules.is_word, words)):
        raise InputError(f"{path}: damaged (each line must be {rules.word_form})")
    return words


def holds_run(folder: Path) -> bool:
    """Whether a run has begun here. `train` writes its settings last of its inputs."""
    return (folder / ABOUT).exists() or (
        (folder / SETTINGS_FILE).exists() and (folder / WORDS).exists()
    )


def read_about(folder: Path) -> Values:
    """`run.json`: the run's `id`, package `versions`, and under `run` all that defines it."""
    path = folder / ABOUT
    if not path.exists():
        why = f"is not a run folder: it has no {ABOUT}"
        if not folder.exists():
            why = "is not there: no such folder"
        elif holds_run(folder):
            why = f"has not recorded anything yet: it has no {ABOUT}"
        elif (folder / STUDY_MANIFEST).exists():
            why = (
                "is a study, not a run: name one of its runs, ARM/seed-N inside it, or go on with "
                "it by running the study again"
            )
        raise InputError(f"{folder} {why}")
    about = read_json(path)
    check_version(path, about.get("format_version"), FORMAT_VERSION)
    with naming_damage(path):
        return upgrade_about(about)


def check_id(path: Path, found: str | None, about: Values) -> None:
    """Raise an error unless a file has its run's id, or has none in a run from before ids."""
    if found != about.get("id") and (found or about.get("files_have_id", True)):
        raise foreign_file(path)


def foreign_file(path: Path) -> UnusableFileError:
    """The error for a file of another run."""
    return UnusableFileError(
        f"{path} belongs to another run than {ABOUT} does: put this run's own back, or move it "
        f"away and {how_to_resume(path.parent)}"
    )


def read_progress(folder: Path, *, if_damaged_none: bool = False) -> Progress | None:
    """`progress.json`, or None before a generation has been saved."""
    path = folder / PROGRESS
    if not path.exists():
        return None
    about = read_about(folder)
    try:
        with naming_damage(path, _REBUILD + how_to_resume(folder)):
            progress = Progress(**upgrade_progress(read_json(path), about["run"]["population"]))
    except InputError:
        if if_damaged_none or not path.exists():  # a resume may just have removed it
            return None
        raise
    check_id(path, progress.run, about)
    return progress


def read_champion(folder: Path, network: NetworkChoice | None = None, marking: Any = None) -> Model:
    """The model in `champion.npz`. A user's own network or marking must be given for it to play."""
    path = folder / CHAMPION
    progress = read_progress(folder, if_damaged_none=True)
    try:
        champion = read_model(path, network, marking)
    except UnusableFileError:
        raise
    except InputError as error:
        read_about(folder)  # names a folder of another kind
        raise InputError(f"{error}; {_REBUILD}{how_to_resume(folder)}") from error
    differs = progress and progress.champion_digest not in (None, file_digest(path))
    if differs and read_progress(folder) == progress:  # or else the run has just replaced both
        raise foreign_file(path)
    return champion


def file_digest(path: Path) -> str:
    """A digest of a file's bytes."""
    return sha256(path.read_bytes()).hexdigest()


def how_to_resume(folder: Path) -> str:
    """What makes the folder's run go on."""
    if (folder / SETTINGS_FILE).exists():
        return f"run: deap-wordle resume {shell_path(folder)}"
    return "run the script again"


def shell_path(path: Path) -> str:
    """A path as a command must have it, to stay one argument and never become an option."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    return list2cmdline([text]) if os.name == "nt" else shlex.quote(text)
