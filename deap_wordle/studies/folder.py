"""The study folder: `study.json`, and for each arm a folder of runs and their results."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.disk import write_text
from deap_wordle.errors import InputError
from deap_wordle.older_formats import upgrade_study, upgrade_study_result
from deap_wordle.policy.files import check_version
from deap_wordle.runs.folder import (
    ABOUT,
    STUDY_MANIFEST,
    naming_damage,
    read_about,
    read_json,
    read_progress,
    write_json,
)
from deap_wordle.studies.measures import numbered
from deap_wordle.studies.study_file import check_seeds, check_share
from deap_wordle.typing import Values

FORMAT_VERSION = 3
_DEVICE = r"con|prn|aux|nul|com\d|lpt\d"  # no folder on Windows can have these names


@dataclass
class Result:
    """How a finished run's champion played: a row of the study's results."""

    run: list[Any]  # `StudyRun.identity`
    code: str  # the digest of the package that ran it
    #: By column. JSON has no infinity, so the user's own measures are text.
    values: Values
    #: For each score, a digest of the words that were played. Only equal ones compare,
    #: and one that is empty is not known.
    tested_on: dict[str, str]


class StudyRun:
    """One arm's run on one seed: its folder, and beside that its result or its error."""

    def __init__(self, home: Path, arm: str, seed: int) -> None:
        self.home, self.arm, self.seed = home, arm, seed
        self.folder = home / f"seed-{seed}"
        self.result = self.folder.with_suffix(".json")
        self.error = self.folder.with_suffix(".error.txt")

    def is_done(self) -> bool:
        """Whether the run and its result, which is written last, are both there."""
        return self.result.exists() and (self.folder / ABOUT).exists()

    def identity(self) -> list[Any]:
        """What a result must name, so that it is this run's, and the run has not gone further."""
        progress = read_progress(self.folder)
        return [
            self.arm,
            self.seed,
            read_about(self.folder)["id"],
            progress and progress.generation,
        ]

    def read_result(self) -> Result:
        """The result of a run that is done."""
        about = read_about(self.folder)
        remedy = "delete it, and run the study again"
        with naming_damage(self.result, remedy):
            result = Result(**upgrade_study_result(read_json(self.result), self.folder, about))
            # These fail unless the values are numbers, and the rest is text.
            np.fromiter(result.values.values(), float)
            "".join([result.code, result.tested_on["win_rate"], *result.tested_on.values()])
        if result.run != self.identity():
            raise InputError(
                f"{self.result} is not the result of arm {self.arm!r} on seed {self.seed}: it or "
                "its run has come from another place, or the run was extended. Put the right one "
                "back, or move both away and run the study again"
            )
        return result

    def write_result(self, result: Result) -> None:
        """Mark the run as done."""
        write_json(self.result, vars(result))

    def write_error(self, text: str) -> None:
        """Say why the run failed, in one line and then at length."""
        self.home.mkdir(exist_ok=True)
        write_text(self.error, text)

    def read_error(self) -> str:
        """Why the last attempt failed, in one line."""
        return self.error.read_text("utf-8", "replace").partition("\n")[0]


@dataclass
class Manifest:
    """What the study in a folder was last asked for. What its arms are is in their runs.

    Nothing in the files names the folder, so it can be moved or copied.
    """

    arms: list[str]  # the first is the control
    seeds: list[int]
    measures: list[str]
    target: float | None = None
    word_lists: list[str] = field(default_factory=list)  # besides each run's own
    #: The swept settings of each arm.
    sweep: dict[str, dict[str, str | float]] = field(default_factory=dict)
    #: The folder of every arm that the study has had, asked for or not.
    folders: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """`study.json`."""
        path = folder / STUDY_MANIFEST
        if not path.exists():
            raise InputError(f"{folder} is not a study: there is no {path}")
        with naming_damage(path, "its runs can still be read one by one"):
            stored = read_json(path)
            check_version(path, stored.pop("format_version"), FORMAT_VERSION)
            found = cls(**upgrade_study(stored))
            check_share("target", found.target)
            if not (
                all(isinstance(one, str) for one in found.measures + found.word_lists)
                and found.seeds == check_seeds(found.seeds)
                and found.measures
                and len(found.folders.keys() & found.arms) == len(found.arms) > 0
                and all(re.fullmatch(r"[\w-]+", name) for name in found.folders.values())
                and all(isinstance(values, dict) for values in found.sweep.values())
            ):
                raise ValueError
        return found

    def write(self, folder: Path) -> None:
        """Write `study.json`."""
        write_json(folder / STUDY_MANIFEST, {"format_version": FORMAT_VERSION} | vars(self))

    def runs(self, folder: Path) -> list[StudyRun]:
        """All that are asked for, begun or not, arm by arm."""
        return [
            StudyRun(folder / self.folders[arm], arm, seed)
            for arm in self.arms
            for seed in self.seeds
        ]

    def begun(self, folder: Path, arm: str) -> list[StudyRun]:
        """The runs that an arm has begun, asked for or not. A new arm is given a folder's name."""
        if arm not in self.folders:
            stem = re.sub(r"\W+", "-", arm.lower(), flags=re.ASCII).strip("-")[:40] or "arm"
            taken = "|".join([_DEVICE, *self.folders.values()])
            self.folders[arm] = next(
                name
                for name in numbered(stem, "-")
                if not (re.fullmatch(taken, name) or (folder / name).exists())
            )
        home = folder / self.folders[arm]
        seeds = sorted(path.parent.name[5:] for path in home.glob("seed-*/run.json"))
        return [StudyRun(home, arm, int(seed)) for seed in seeds if seed.isdecimal()]
