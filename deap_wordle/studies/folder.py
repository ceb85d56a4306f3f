"""The study folder: `study.json`, and for each arm a folder of runs and their results."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from deap_wordle.atomic import StrPath, remove_drafts, write_text
from deap_wordle.errors import InputError
from deap_wordle.policy.archives import check_version
from deap_wordle.runs.folder import STUDY_MANIFEST, RunFolder
from deap_wordle.textfiles import read_text

FORMAT_VERSION = 1
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # no folder on Windows can have these names
_MAX_BYTES = 16_000_000


@dataclass(frozen=True)
class Manifest:
    """What a study was last asked for."""

    arms: list[str]  # the first is the control
    seeds: list[int]
    measures: list[str]
    #: Of every arm that the folder has held, asked for or not.
    folders: dict[str, str]
    descriptions: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Result:
    """How a finished run's champion played."""

    win_rate: float
    random_opener_win_rate: float
    two_random_win_rate: float
    mean_guesses: float | None
    words: int
    gradients: bool
    random_legal_win_rate: float | None  # hard mode's control
    generation: int  # the run's last
    code: str  # the fingerprint of the package that ran it


class Slot:
    """The place of one arm's run on one seed. The result is written last, and marks it done."""

    def __init__(self, arm: Path, seed: int) -> None:
        self.seed, self.run = seed, RunFolder(arm / f"seed-{seed}")
        self.result = arm / f"seed-{seed}.json"
        self.error = arm / f"seed-{seed}.error.txt"

    @classmethod
    def all_in(cls, arm: Path) -> list["Slot"]:
        """The slots that an arm's folder holds anything of."""
        names = (re.fullmatch(r"seed-(\d+)(\..*)?", path.name) for path in arm.iterdir())
        return [cls(arm, seed) for seed in sorted({int(name[1]) for name in names if name})]

    def is_done(self) -> bool:
        """Whether the run and its result are both there."""
        return self.result.exists() and self.run.about.exists()

    def read_result(self) -> Result:
        """The result of a run that is done."""
        remedy = "delete it, and run the study again"
        with _naming_damage(self.result, remedy):
            result = Result(**_read_json(self.result))
            _check_types(result)
        return result

    def write_result(self, result: Result) -> None:
        """Mark the run as done."""
        write_text(self.result, json.dumps(asdict(result), indent=2) + "\n")

    def read_error(self) -> str | None:
        """Why the last attempt failed, in one line. The file goes on with the traceback."""
        if not self.error.exists():
            return None
        return self.error.read_text("utf-8", "replace").partition("\n")[0]


class StudyFolder:
    """The files of one study. Nothing in them names the folder, so it can be moved or copied."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self.manifest = self.path / STUDY_MANIFEST
        self.report = self.path / "report.html"
        self._claim = self.path / ".claim"

    @contextmanager
    def claimed(self) -> Iterator[str]:
        """Keep other studies out. The token given tells this folder from any copy of it."""
        if not self.manifest.exists() and self.path.is_dir():
            for file in self.path.iterdir():
                if not file.name.startswith("."):
                    raise InputError(
                        f"{self.path} holds {file.name} and is not a study: choose another folder"
                    )
        with RunFolder(self.path).locked():
            for file in self.manifest, self._claim:
                remove_drafts(file)
            write_text(self._claim, token := uuid4().hex)
            try:
                yield token
            finally:
                if self.is_claimed_by(token):
                    self._claim.unlink()

    def is_claimed_by(self, token: str) -> bool:
        """Whether this is the very folder that gave `token`."""
        with suppress(OSError):
            return self._claim.read_bytes() == token.encode()
        return False

    def slot(self, manifest: Manifest, arm: str, seed: int) -> Slot:
        """The place of a run."""
        return Slot(self.path / manifest.folders[arm], seed)

    def name_folder(self, arm: str, taken: list[str]) -> str:
        """A new folder's name, which is safe on any file system whatever the arm is called."""
        stem = re.sub(r"\W+", "-", arm.lower(), flags=re.ASCII).strip("-")[:40] or "arm"
        name, number = stem, 1
        while name in taken or _DEVICE.fullmatch(name) or (self.path / name).exists():
            name = f"{stem}-{(number := number + 1)}"
        return name

    def read_manifest(self) -> Manifest:
        """`study.json`."""
        if not self.manifest.exists():
            why = f"is not a study: it has no {self.manifest.name}"
            raise InputError(f"{self.path} {why if self.path.exists() else 'is not there'}")
        with _naming_damage(self.manifest, "its runs can still be read one by one"):
            values = _read_json(self.manifest)
            check_version(self.manifest, values.pop("format_version", None), FORMAT_VERSION)
            manifest = Manifest(**values)
            _check_manifest(manifest)
        return manifest

    def write_manifest(self, manifest: Manifest) -> None:
        """Write `study.json`."""
        values = {"format_version": FORMAT_VERSION} | asdict(manifest)
        write_text(self.manifest, json.dumps(values, indent=2) + "\n")


@contextmanager
def _naming_damage(path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path}{line}: damaged; {remedy}") from error


def _read_json(path: Path) -> dict[str, Any]:
    return {**json.loads(read_text(path, max_bytes=_MAX_BYTES))}


def _check_types(result: Result) -> None:
    if not all(isinstance(getattr(result, k), kind) for k, kind in Result.__annotations__.items()):
        raise TypeError


def _check_manifest(manifest: Manifest) -> None:
    for values, kind in (manifest.arms, str), (manifest.seeds, int), (manifest.measures, str):
        if type(values) is not list or set(map(type, values)) != {kind}:
            raise TypeError
        if len(set(values)) < len(values):
            raise ValueError
    if not (
        set(manifest.arms) <= manifest.folders.keys() == manifest.descriptions.keys()
        and all(re.fullmatch(r"[\w-]{1,60}", name) for name in manifest.folders.values())
        and all(isinstance(description, dict) for description in manifest.descriptions.values())
    ):
        raise ValueError
