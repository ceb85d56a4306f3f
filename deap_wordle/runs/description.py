"""What defines a run, and how it differs from another.

Resuming, pooling runs in reports and checking a study's arms all ask a `Description`.
"""

import json
import platform
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from importlib.metadata import version
from math import inf
from typing import Any

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.rules import Rules
from deap_wordle.runs.aliases import Aliases
from deap_wordle.runs.folder import DESCRIPTION_VERSION, RunFolder
from deap_wordle.runs.older_formats.descriptions import in_older_terms, upgrade_about
from deap_wordle.version import __version__

_DIGESTS = {
    "word_list_sha256": "the word list is",
    "guesses_sha256": "the allowed guesses are",
    "order_sha256": "the order of the words is",
    "from_model_sha256": "the starting model is",
    "encoding_sha256": "the encoding's size or arguments are",
}


@dataclass(frozen=True, kw_only=True)
class Description:
    """A run that is recorded, or one that is about to begin."""

    #: All that a resume must match: flat, as JSON values, and under public names.
    settings: dict[str, Any]
    preset: str | None
    words: list[str]  # as `vocabulary.txt` has them
    generations: int | None  # the total asked for, if it is known
    #: A digest of each of a script's functions and objects, since two lambdas share a name.
    code: dict[str, str] = field(default_factory=dict)
    #: Whether the code changed on the way, or is unknown.
    mixed: bool = False
    #: Of a script: `drawn` if the seed alone made them, or else a digest of their weights.
    founders: str | None = None
    version: int = DESCRIPTION_VERSION
    operators: dict[str, Any] = field(default_factory=dict)  # a script's, while it runs

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", json.loads(json.dumps(self.settings, default=int)))

    @classmethod
    def read(cls, folder: RunFolder) -> "Description":
        """The run in a folder, in today's terms."""
        about, progress = upgrade_about(folder.read_about()), folder.read_whole_progress()
        try:
            run = about["run"]
            rules = Rules(run["length"], run["alphabet"], run["turns"])
            check_number("seed", run["seed"], 0, whole=True)
            check_number("population", run["population"], 1, 2**31, whole=True)
            check_number("the first weight", run["weights"][0], -inf)
            code = {**about["code"]}
        except (InputError, LookupError, TypeError) as error:
            raise InputError(f"{folder.about}: damaged (it does not describe a run)") from error
        words = folder.read_words(rules) if folder.words.exists() else []
        if words and about.get("words_sha256") not in (None, digest_of_words(words)):
            raise InputError(
                f"{folder.words}: the word list is not the same as the run's; put that back"
            )
        return cls(
            settings=run,
            preset=about["preset"] and str(about["preset"]),
            words=words,
            generations=progress.generations if progress else None,
            code=code,
            mixed=bool(about.get("mixed")),
            founders=about.get("founders"),
            version=about["description_version"],
        )

    def write(self, folder: RunFolder, label: str | None) -> None:
        """Begin a run's `run.json`."""
        folder.write_about(
            self.settings,
            _versions(),
            description_version=self.version,
            label=label,
            preset=self.preset,
            words_sha256=digest_of_words(self.words),
            code=self.code,
            mixed=self.mixed,
            founders=self.founders,
        )

    @property
    def design(self) -> str | None:
        """A digest that runs share if only their seeds and labels differ; None if in doubt."""
        if self.mixed:
            return None
        seed = self.settings["seed"]
        design = {k: v for k, v in self.settings.items() if (k.split(".")[-1], v) != ("seed", seed)}
        if self.words:  # the digest is of the teaching order, which the seed shuffles
            shuffled = design.get("order") == "shuffled"
            design["word_list_sha256"] = sorted(self.words) if shuffled else self.words
        parts = design, self.generations, self.preset, self.code, self.founders
        return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]

    def diff(self, now: "Description") -> list[str]:
        """Each way in which `now` differs, as a phrase. What either does not know is left out."""
        changes = self.changed_settings(now)
        if self.generations not in (None, now.generations):
            changes.append(f"generations was {self.generations} and is now {now.generations}")
        if self.founders and now.founders and self.founders != now.founders:
            changes.append("its founders are not the same")
        return changes + self.changed_code(now)

    def changed_settings(self, now: "Description") -> list[str]:
        """The part of `diff` for which a resume is refused."""
        saved, defaults = self.settings, Aliases(now.operators).defaults
        given = in_older_terms(now.settings, now.operators, saved, self.version)
        changes = []
        for name in saved | given:
            before, after = (one.get(name, defaults.get(name)) for one in (saved, given))
            if before != after and name in _DIGESTS:
                changes.append(f"{_DIGESTS[name]} not the same")
            elif before != after:
                changes.append(f"{name} was {before!r} and is now {after!r}")
        return changes

    def changed_code(self, now: "Description") -> list[str]:
        """The part of `diff` that is about a script's code, and the values that it reaches."""
        if (python := self.code.get("python")) is None:  # it has none, or is of an older format
            return []
        if python != now.code.get("python"):
            return [f"its code cannot be checked, since it began under Python {python}"]
        names = [name for name in self.code | now.code if self.code.get(name) != now.code.get(name)]
        return [f"{name}, or something that it uses, is not the same" for name in names]

    def check_resumes_as(self, now: "Description", folder: RunFolder) -> None:
        """Raise an error that names the first setting that differs."""
        for change in self.changed_settings(now):
            raise InputError(
                f"{folder.path} holds a run with other settings: {change}; "
                "put that back, or start a run in another folder"
            )


def describe_toolbox(toolbox: Toolbox) -> dict[str, Any]:
    """The settings that every run has: its seed, rules, words and network."""
    network, words = toolbox.network, toolbox.words
    described = {"seed": toolbox.seed, **asdict(toolbox.rules), "words": len(words)}
    described["word_list_sha256"] = digest_of_words(words)
    if toolbox.guess_only:
        described["guesses_sha256"] = digest_of_words(sorted(toolbox.guess_only))
    described |= {"hard": toolbox.hard, "network": network.name}
    return described | {f"network.{name}": value for name, value in network.arguments.items()}


def digest_of_words(words: Iterable[str]) -> str:
    """A digest of the words, in this order."""
    return sha256(" ".join(words).encode()).hexdigest()


def changed_versions(folder: RunFolder) -> list[str]:
    """Each version that is not the one that the run began with, as a phrase."""
    then, now = folder.read_about()["versions"], _versions().items()
    return [f"{name} {then[name]} (now {new})" for name, new in now if then.get(name, new) != new]


def _versions() -> dict[str, str]:
    ours = {"deap-wordle": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "deap", "scoop")}
