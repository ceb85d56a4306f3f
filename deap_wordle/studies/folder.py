"""The study folder: `study.json`, and for each arm a folder of runs and their results."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, get_origin
from uuid import uuid4

from deap_wordle.atomic import StrPath, remove_drafts, write_text
from deap_wordle.errors import InputError
from deap_wordle.policy.files import check_version
from deap_wordle.runs.folder import STUDY_MANIFEST, RunFolder
from deap_wordle.runs.older_formats.studies import is_run_of, upgrade_result
from deap_wordle.studies.measures import SCORES, Measure, built_in_measures
from deap_wordle.textfiles import read_text

FORMAT_VERSION = 2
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
    target: float | None = None
    word_lists: list[str] = field(default_factory=list)  # besides each run's own
    own_measures: list[str] = field(default_factory=list)
    #: The swept settings of each arm.
    sweep: dict[str, dict[str, Any]] = field(default_factory=dict)

    def shown(self) -> dict[str, Measure]:
        """Every measure that the study has."""
        own = {name: Measure(name.replace("_", " ")) for name in self.own_measures}
        return built_in_measures(self.target, self.word_lists) | own


@dataclass(frozen=True)
class Result:
    """How a finished run's champion played, once it had been taught all of the run's list."""

    win_rate: float
    random_opener_win_rate: float
    two_random_win_rate: float
    mean_guesses: float | None
    words: int
    known_words: int  # those that it knew already
    answers: str  # their digest, in the alphabet's order
    gradients: bool
    random_legal_win_rate: float | None  # hard mode's control
    generation: int  # the run's last
    code: str  # the fingerprint of the package that ran it
    #: For each further list, its `answers` and the `SCORES`.
    others: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: The user's own measures, as text, since JSON has no infinity.
    own: dict[str, str] = field(default_factory=dict)
    #: A digest of the arm, the seed and the run. Format 1 has none.
    owner: str | None = None


@dataclass(frozen=True)
class Slot:
    """The place of one arm's run on one seed. The result is written last, and marks it done."""

    folder: Path  # the arm's
    arm: str
    seed: int
    description: dict[str, Any]  # the arm's

    @property
    def run(self) -> RunFolder:
        """The run's folder."""
        return RunFolder(self.folder / f"seed-{self.seed}")

    @property
    def result(self) -> Path:
        """The file of its `Result`."""
        return self.folder / f"seed-{self.seed}.json"

    @property
    def error(self) -> Path:
        """The file that says why it failed."""
        return self.folder / f"seed-{self.seed}.error.txt"

    def is_done(self) -> bool:
        """Whether the run and its result are both there."""
        return self.result.exists() and self.run.about.exists()

    def owner(self) -> str:
        """What a result must name, so that neither it nor its run has come from another place."""
        parts = self.arm, self.seed, self.description, self.run.read_id()
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

    def read_result(self) -> Result:
        """The result of a run that is done."""
        with _naming_damage(self.result, "delete it, and run the study again"):
            values = _read_json(self.result)
            result = Result(**values if "answers" in values else upgrade_result(values, self.run))
            _check_result(result)
        if result.owner is None:
            belongs = is_run_of(self.run, self.arm, self.seed, self.description)
        else:
            belongs = result.owner == self.owner()
        if not belongs:
            raise InputError(
                f"{self.result} or {self.run.path.name} beside it has come from another place, "
                f"and is not of arm {self.arm!r} on seed {self.seed}: put the right one back, or "
                "move both away and run the study again"
            )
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
        return Slot(self.path / manifest.folders[arm], arm, seed, manifest.descriptions[arm])

    def slots(self, manifest: Manifest) -> dict[tuple[str, int], Slot]:
        """The places of all that is asked for, by arm and seed."""
        keys = ((arm, seed) for arm in manifest.arms for seed in manifest.seeds)
        return {key: self.slot(manifest, *key) for key in keys}

    def used_slots(self, manifest: Manifest, arm: str) -> list[Slot]:
        """The places that an arm's folder holds anything of, asked for or not."""
        paths = (self.path / manifest.folders[arm]).glob("seed-*")
        names = (re.fullmatch(r"seed-(\d+)(\..*)?", path.name) for path in paths)
        return [self.slot(manifest, arm, seed) for seed in sorted({int(n[1]) for n in names if n})]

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
        if unknown := [name for name in manifest.measures if name not in manifest.shown()]:
            raise InputError(f"{self.manifest}: damaged (there is no measure {unknown[0]!r})")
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
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{path}{line}: damaged; {remedy}") from error


def _read_json(path: Path) -> dict[str, Any]:
    return {**json.loads(read_text(path, max_bytes=_MAX_BYTES))}


def _check_fields(record: Manifest | Result) -> None:
    for name, kind in type(record).__annotations__.items():
        outer: Any = get_origin(kind)
        if not isinstance(getattr(record, name), outer if outer in (list, dict) else kind):
            raise TypeError


def _check_result(result: Result) -> None:
    _check_fields(result)
    for text in result.own.values():
        float(text.strip())
    for scores in result.others.values():
        numbers = (isinstance(scores[name], float | None) for name in SCORES)
        if not (isinstance(scores["answers"], str) and all(numbers)):
            raise TypeError


def _check_manifest(manifest: Manifest) -> None:
    _check_fields(manifest)
    for values, kind in (manifest.arms, str), (manifest.seeds, int), (manifest.measures, str):
        if set(map(type, values)) != {kind} or len(set(values)) < len(values):
            raise ValueError
    swept = (value for values in manifest.sweep.values() for value in values.values())
    if not (
        set(manifest.arms) <= manifest.folders.keys() == manifest.descriptions.keys()
        and all(re.fullmatch(r"[\w-]{1,60}", name) for name in manifest.folders.values())
        and all(isinstance(description, dict) for description in manifest.descriptions.values())
        and all(isinstance(name, str) for name in manifest.word_lists + manifest.own_measures)
        and all(isinstance(value, str | int | float) for value in swept)
    ):
        raise ValueError
