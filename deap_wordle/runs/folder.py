"""The run folder: its files, its lock, and its two small JSON records."""

import json
import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from deap_wordle.atomic import StrPath, remove_drafts, write_text
from deap_wordle.errors import InputError, UnusableFileError
from deap_wordle.game.rules import Rules
from deap_wordle.policy.files import check_version, read_model
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import NetworkChoice
from deap_wordle.runs.fingerprints import model_digest
from deap_wordle.runs.lock import FolderLock
from deap_wordle.textfiles import read_text

FORMAT_VERSION = 3
#: Unlike the format's version, that of a description stays when an older run goes on.
DESCRIPTION_VERSION = 3
STUDY_MANIFEST = "study.json"
_MAX_BYTES = 16_000_000
_MAX_DEPTH = 8  # of our JSON, with room to spare; all that reads it may then recurse
_WINDOWS = sys.platform == "win32"
_ROSTER_STARTS = b"[]", b'[{"host": '


@dataclass(frozen=True)
class Progress:
    """Where a run stood at its last checkpoint."""

    generation: int
    generations: int  # the total asked for
    finished: bool
    champion_id: int | None  # of `champion.npz`; a search's centroid has none
    rows: dict[str, int] = field(default_factory=dict)  # of each table; format 1 has none
    run: str | None = None  # the run's id, from format 3 on
    champion_sha256: str | None = None  # None while `champion.npz` is being replaced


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
        self.shards = self.path / "shards.csv"
        self.tests = self.path / "fittest.tests.csv"
        self.genes = self.path / "fittest.genes.csv"
        self.statistics = self.path / "generations.statistics.csv"
        self.attributes = self.path / "individuals.attributes.csv"
        self.checkpoint = self.path / "checkpoint.npz"
        self.spare_checkpoint = self.path / "checkpoint.previous.npz"
        self.damaged_checkpoint = self.path / "checkpoint.damaged.npz"
        self.champion = self.path / "champion.npz"
        self.progress = self.path / "progress.json"
        self.report = self.path / "report.html"
        self.workers = self.path / "workers.json"
        self._files = [file for name, file in vars(self).items() if name != "path"]
        self.lock = FolderLock(self.path)

    def locked(self) -> AbstractContextManager[None]:
        """Make the folder if need be, and keep other processes out while this one lives."""
        return self.lock.held()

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

    def read_words(self, rules: Rules, file: Path | None = None) -> list[str]:
        """A word list, by default the answers, as `write_words` left it."""
        file = file or self.words
        words = read_text(file, max_bytes=_MAX_BYTES).split()
        if not words or not all(map(rules.is_word, words)):
            raise InputError(f"{file}: damaged (each line must be {rules.word_form})")
        return words

    def write_words(self, words: Iterable[str], file: Path | None = None) -> None:
        """Write a word list, one word a line."""
        write_text(file or self.words, _lines(words))

    def read_about(self) -> dict[str, Any]:
        """`run.json`: the format and package versions, and under `run` what defines the run."""
        if not self.about.exists():
            if not self.path.exists():
                raise InputError(f"{self.path}: no such folder")
            self._refuse_study()
            starting = self.holds_run() and not self.generations.exists()
            why = "has not recorded anything yet" if starting else "is not a run folder"
            raise InputError(f"{self.path} {why}: it has no {self.about.name}")
        about = {"description_version": 1} | _read_json(self.about)
        check_version(self.about, about.get("format_version"), FORMAT_VERSION)
        check_version(self.about, about["description_version"], DESCRIPTION_VERSION)
        if not all(isinstance(about.get(part), dict) for part in ("run", "versions")):
            raise InputError(f"{self.about}: damaged (it does not describe a run)")
        return about

    def read_id(self) -> str:
        """A digest of the run's settings and founders, which its other files are checked by."""
        about = self.read_about()
        text = json.dumps([about["run"], about.get("founders")], sort_keys=True)
        return sha256(text.encode()).hexdigest()[:16]

    def check_id(self, file: Path, found: str | None) -> None:
        """Raise an error unless a file has this run's id, or has none in a run that is as old."""
        if found != self.read_id() and (found or self.read_about()["description_version"] >= 3):
            raise self.foreign(file)

    def foreign(self, file: Path) -> UnusableFileError:
        """The error for a file of another run."""
        remedy = self.how_to_rebuild()
        if file in (self.checkpoint, self.spare_checkpoint):
            remedy = "the run can go on from its other checkpoint, if it has one"
        return UnusableFileError(
            f"{file} belongs to another run than {self.about.name} does: put this run's own back, "
            f"or move it away; then {remedy}"
        )

    def _refuse_study(self) -> None:
        if (self.path / STUDY_MANIFEST).exists():
            raise InputError(
                f"{self.path} is a study, not a run: name one of its runs, ARM/seed-N inside it, "
                "or go on with it by running the study again"
            )

    def write_about(self, run: dict[str, Any], versions: dict[str, str], **more: Any) -> None:
        """Write `run.json`. Unlike `run`, what is in `more` may change at a resume."""
        about = {"format_version": FORMAT_VERSION, "versions": versions, **more, "run": run}
        write_text(self.about, json.dumps(about, indent=2, default=int) + "\n")

    def update_about(self, **changes: Any) -> None:
        """Change what a resume may change. An older folder that goes on takes today's format."""
        about = self.read_about()
        changed: dict[str, Any] = about | {"format_version": FORMAT_VERSION} | changes
        if changed != about:
            self.write_about(**changed)

    def read_progress(self) -> Progress | None:
        """`progress.json`, or None before a generation has been saved."""
        try:
            values = _read_json(self.progress)
        except InputError as error:
            if not self.progress.exists():
                return None
            raise InputError(f"{error}; {self.how_to_rebuild()}") from error
        with suppress(TypeError):
            progress = Progress(**values)
            kinds = Progress.__annotations__ | {"rows": dict}
            if all(isinstance(getattr(progress, name), kind) for name, kind in kinds.items()):
                counts = progress.generation, progress.generations, *progress.rows.values()
                if all(type(count) is int and 0 <= count < 2**53 for count in counts):
                    self.check_id(self.progress, progress.run)
                    return progress
        raise InputError(f"{self.progress}: damaged; {self.how_to_rebuild()}")

    def read_whole_progress(self) -> Progress | None:
        """The same, or None if it is damaged, since a resume makes it again."""
        try:
            return self.read_progress()
        except UnusableFileError:
            raise
        except InputError:
            return None

    def how_to_rebuild(self) -> str:
        """The remedy for a damaged `progress.json` or `champion.npz`."""
        if not self.settings.exists():
            return "to rebuild it from the checkpoint, run the script again"
        return f"to rebuild it from the checkpoint, run: deap-wordle resume {shell_path(self.path)}"

    def read_champion(self, network: NetworkChoice | None = None) -> Model:
        """The model in `champion.npz`. A user's own network must be given for it to play."""
        progress = self.read_whole_progress()
        try:
            champion = read_model(self.champion, network)
        except InputError as error:
            self._refuse_study()
            if isinstance(error, UnusableFileError) or not self.checkpoint.exists():
                raise
            raise InputError(f"{error}; {self.how_to_rebuild()}") from error
        expected = progress.champion_sha256 if progress else None
        # If the progress has changed meanwhile, so may the champion have.
        if (
            expected not in (None, model_digest(champion))
            and self.read_whole_progress() == progress
        ):
            raise self.foreign(self.champion)
        return champion

    def write_progress(self, progress: Progress) -> None:
        """Write `progress.json`."""
        write_text(self.progress, json.dumps(asdict(progress), indent=2) + "\n")


def shell_path(path: Path) -> str:
    """A path as a command must have it, to stay one argument and never become an option."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    if _WINDOWS:  # cmd.exe knows only double quotes, which no file's name holds
        return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'
    return shlex.quote(text)


def _lines(words: Iterable[str]) -> str:
    return "".join(f"{word}\n" for word in words)


def _read_json(path: Path) -> dict[str, Any]:
    text = read_text(path, max_bytes=_MAX_BYTES)
    try:
        values = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: damaged ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{path}: damaged (it is nested too deeply, or a number is huge)"
        ) from error
    if not isinstance(values, dict):
        raise InputError(f"{path}: damaged (it is not a JSON object)")
    if _deeper_than(_MAX_DEPTH, values):
        raise InputError(f"{path}: damaged (it is nested too deeply)")
    return values


def _deeper_than(depth: int, value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(depth == 0 or _deeper_than(depth - 1, part) for part in parts)
