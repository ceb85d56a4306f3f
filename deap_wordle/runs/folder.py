"""The run folder: its files, its lock, and its two small JSON records."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from deap_wordle.atomic import StrPath, remove_drafts, write_text
from deap_wordle.errors import InputError
from deap_wordle.game.words import is_word
from deap_wordle.policy.archives import check_version
from deap_wordle.textfiles import read_text

FORMAT_VERSION = 1
_MAX_BYTES = 16_000_000
_ROSTER_STARTS = b"[]", b'[{"host": '


@dataclass(frozen=True)
class Progress:
    """Where a run stood at its last checkpoint."""

    generation: int
    generations: int  # the total asked for
    finished: bool
    champion_id: int  # of `champion.npz`; until the run finishes, the fittest on one sample


class RunFolder:
    """The files of one run. Nothing in them names the folder, so it can be moved or copied."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.about = self.path / "run.json"
        self.settings = self.path / "settings.toml"
        self.words = self.path / "vocabulary.txt"
        self.generations = self.path / "generations.csv"
        self.individuals = self.path / "individuals.csv"
        self.scores = self.path / "scores.csv"
        self.checkpoint = self.path / "checkpoint.npz"
        self.spare_checkpoint = self.path / "checkpoint.previous.npz"
        self.damaged_checkpoint = self.path / "checkpoint.damaged.npz"
        self.champion = self.path / "champion.npz"
        self.progress = self.path / "progress.json"
        self.report = self.path / "report.html"
        self.workers = self.path / "workers.json"
        self._files = [file for name, file in vars(self).items() if name != "path"]
        self._lock = FileLock(self.path / ".lock", timeout=0)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder if need be, and keep other processes out while this one lives."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: is a file, not a folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"{self.path}: another process is running in this folder") from None
        try:
            yield
        finally:
            self._lock.release()

    def holds_run(self) -> bool:
        """Whether a run has begun here."""
        return self.about.exists() or (self.settings.exists() and self.words.exists())

    def check_unused(self, words: Iterable[str]) -> None:
        """Raise an error if a new run on `words` would overwrite anything here."""
        if self.holds_run():
            raise InputError(
                f"{self.path} already holds a run: resume it, or choose another folder"
            )
        # A start that was cut short may have left two files, and must not block the next.
        for file in filter(Path.exists, self._files):
            same_words = file == self.words and file.read_bytes() == _lines(words).encode()
            old_roster = file == self.workers and file.read_bytes().startswith(_ROSTER_STARTS)
            if not (same_words or old_roster):
                raise InputError(f"{self.path} holds {file.name}, which a run would overwrite")

    def remove_drafts(self) -> None:
        """Remove the half-written files of a run that was killed. The lock must be held."""
        for file in self._files:
            if file != self.report:  # anyone may be writing that, with no lock
                remove_drafts(file)

    def read_words(self) -> list[str]:
        """The word list, as `write_words` left it."""
        words = read_text(self.words, max_bytes=_MAX_BYTES).split()
        if not words or not all(map(is_word, words)):
            raise InputError(f"{self.words}: damaged (it is not a list of five-letter words)")
        return words

    def write_words(self, words: Iterable[str]) -> None:
        """Write the word list, one word a line."""
        write_text(self.words, _lines(words))

    def read_about(self) -> dict[str, Any]:
        """`run.json`: the format and package versions, and under `run` what defines the run."""
        if not self.about.exists():
            if not self.path.exists():
                raise InputError(f"{self.path}: no such folder")
            starting = self.holds_run() and not self.generations.exists()
            why = "has not recorded anything yet" if starting else "is not a run folder"
            raise InputError(f"{self.path} {why}: it has no {self.about.name}")
        about = _read_json(self.about)
        check_version(self.about, about.get("format_version"), FORMAT_VERSION)
        if not all(isinstance(about.get(part), dict) for part in ("run", "versions")):
            raise InputError(f"{self.about}: damaged (it does not describe a run)")
        return about

    def write_about(self, run: dict[str, Any], versions: dict[str, str]) -> None:
        """Write `run.json`, once, as the run begins."""
        about = {"format_version": FORMAT_VERSION, "versions": versions, "run": run}
        write_text(self.about, json.dumps(about, indent=2, default=int) + "\n")

    def read_progress(self) -> Progress | None:
        """`progress.json`, or None before a generation has been saved."""
        if not self.progress.exists():
            return None
        values = _read_json(self.progress)
        if {name: type(value) for name, value in values.items()} != Progress.__annotations__:
            raise InputError(f"{self.progress}: damaged; delete it, and resume writes it again")
        return Progress(**values)

    def write_progress(self, progress: Progress) -> None:
        """Write `progress.json`."""
        write_text(self.progress, json.dumps(asdict(progress), indent=2) + "\n")


def _lines(words: Iterable[str]) -> str:
    return "".join(f"{word}\n" for word in words)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        values = json.loads(read_text(path, max_bytes=_MAX_BYTES))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: damaged ({error.msg})") from error
    if not isinstance(values, dict):
        raise InputError(f"{path}: damaged (it is not a JSON object)")
    return values
