"""What defines a run, and how it differs from another.

Resuming, pooling runs in reports and checking a study's arms all ask a `Description`.
"""

import inspect
import json
import platform
from dataclasses import dataclass, field
from importlib.metadata import version
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.curricula import Curriculum, Schedule
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import OPERATORS, Toolbox, function_name, unwrap
from deap_wordle.game.rules import Rules
from deap_wordle.runs import folder as files
from deap_wordle.runs.digests import (
    SEEDED,
    Digests,
    changed_code,
    code_digests,
    digest,
    digest_of_words,
    model_digest,
)
from deap_wordle.typing import Values
from deap_wordle.version import __version__

_DIGESTS = {
    "word_list_sha256": "the word list is not the same",
    "guesses_sha256": "the allowed guesses are not the same",
    "order_sha256": "the order of the words is not the same",
    "from_model_sha256": "the starting model is not the same",
    "encoding_sha256": "the encoding's size or arguments are not the same",
    "marking_sha256": "the marking's colours are not the same",
}
_SEARCHES = {"EvolutionStrategy": "es", "CovarianceStrategy": "cma", "RandomSearch": "random"}
_NOT_OPERATORS = "map", "clone", "population", "individual", "from_model", "from_genes"
_AS_STORED = "label", "preset", "code", "mixed", "founders", "comparable", "versions"
_LONGEST = 80  # characters of a list that a message may show


def _versions() -> dict[str, str]:
    ours = {"deap-wordle": __version__, "python": platform.python_version()}
    return ours | {name: version(name) for name in ("numpy", "deap", "scoop")}


@dataclass(kw_only=True)
class Description:
    """A run that is recorded, or one that is about to begin."""

    #: All that a resume must match: flat, as JSON values, and under public names.
    settings: Values
    preset: str | None
    label: str | None
    words: list[str]  # as `vocabulary.txt` has them
    generations: int | None  # the total asked for, if it is known
    #: Digests of a script's functions and objects, and of all that they reach.
    code: Digests = field(default_factory=dict)
    #: Whether the code changed on the way, or is unknown.
    mixed: bool = False
    #: Of a script: `drawn` if the seed alone made them, or else a digest of them.
    founders: str | None = None
    #: Of an earlier release's run: the only settings that can be compared with today's.
    comparable: list[str] | None = None
    #: Of the packages, when the run began.
    versions: dict[str, str] = field(default_factory=_versions)

    def __post_init__(self) -> None:
        self.settings = json.loads(json.dumps(self.settings, default=int))
        #: The run's game. A user's marking is only named, and cannot mark.
        self.rules = Rules.from_json(self.settings)
        self.objectives = len(self.settings["weights"])

    @classmethod
    def read(cls, folder: Path) -> "Description":
        """The run in a folder."""
        about = files.read_about(folder)
        path = folder / files.WORDS
        progress = files.read_progress(folder, if_damaged_none=True)
        with files.naming_damage(folder / files.ABOUT):
            run = about["run"]
            stored = {name: about[name] for name in _AS_STORED}
            check_number("seed", run["seed"], 0)
            check_number("population", run["population"], 1, 2**31)
            check_number("the first weight", run["weights"][0], -np.inf, real=True)
            saved = cls(
                settings=run,
                words=[],
                generations=progress.generations if progress else None,
                **stored,
            )
        if path.exists():
            saved.words = files.read_words(path, saved.rules)
            if about.get("words_sha256") not in (None, digest_of_words(saved.words)):
                raise InputError(
                    f"{path}: the word list is not the same as the run's; put that back"
                )
        return saved

    def write(self, folder: Path, gene_names: list[str]) -> str:
        """Write `run.json`, and return the run's id. That and its first versions never change."""
        path = folder / files.ABOUT
        about = files.read_about(folder) if path.exists() else {}
        about.setdefault("id", digest([self.settings, self.founders]))
        about.update(
            {name: getattr(self, name) for name in _AS_STORED},
            versions=about.get("versions", self.versions),
            format_version=files.FORMAT_VERSION,
            words_sha256=digest_of_words(self.words),
            run=self.settings,
            gene_names=gene_names or None,
        )
        files.write_json(path, about)
        return str(about["id"])

    @property
    def design(self) -> str | None:
        """A digest that runs share if only their seeds and labels differ; None if unknown."""
        if self.mixed:
            return None
        seed = self.settings["seed"]
        design = {k: v for k, v in self.settings.items() if (k.split(".")[-1], v) != ("seed", seed)}
        if self.words:  # the digest is of the teaching order, which the seed shuffles
            shuffled = design.get("order", "shuffled") == "shuffled"
            design["word_list_sha256"] = sorted(self.words) if shuffled else self.words
        parts = design, self.generations, self.preset, self.code, self.founders
        return digest(json.dumps(parts, sort_keys=True))

    def changed_settings(self, now: "Description") -> list[str]:
        """Each difference for which a resume is refused, as a phrase."""
        names = list(self.settings | now.settings)
        if self.comparable:
            names = [name for name in self.comparable if name in now.settings]
        changes = []
        for name in names:
            before = self.settings.get(name)
            after = now.settings.get(name)
            if before != after:
                changes.append(_DIGESTS.get(name, f"{name} was {before!r} and is now {after!r}"))
        edits = changed_code(self.code, now.code)
        return changes + [edit for edit in edits if edit.startswith("the marking")]

    def diff(self, now: "Description") -> list[str]:
        """Each way in which `now` differs, as a phrase. What cannot be compared is left out."""
        changes = self.changed_settings(now)
        if self.generations not in (None, now.generations):
            changes.append(f"generations was {self.generations} and is now {now.generations}")
        if self.founders != now.founders and not self.comparable:
            changes.append("its founders are not the same")
        return changes + changed_code(self.code, now.code)

    def notes(self, now: "Description") -> list[str]:
        """What to tell the user of a run that goes on under another release, preset or version."""
        notes = []
        if self.comparable:
            notes.append(
                "The run began under an earlier release, whose code cannot be compared with "
                "today's. It may differ from an unbroken run."
            )
        if self.preset not in (None, now.preset):
            notes.append(
                f"The run began under the preset {self.preset}, and goes on under {now.preset}."
            )
        for name, new in now.versions.items():
            old = self.versions.get(name, new)
            if old != new:
                notes.append(
                    f"The run began with {name} {old} (now {new}), so its results may differ."
                )
        return notes


def describe_toolbox(toolbox: Toolbox) -> Values:
    """The settings that every run has: its seed, game, words and network."""
    network, words, rules = toolbox.network, toolbox.words, toolbox.rules
    described = {"seed": toolbox.seed, **rules.as_json(), "words": len(words)}
    described["word_list_sha256"] = digest_of_words(words)
    if hasattr(rules.marking, "digest"):
        described["marking_sha256"] = rules.marking.digest
    if toolbox.guess_only:
        described["guesses_sha256"] = digest_of_words(sorted(toolbox.guess_only))
    described.update(hard=toolbox.hard, network=network.name)
    return described | {f"network.{name}": value for name, value in network.arguments.items()}


def describe_script(
    fresh: State, toolbox: Toolbox, label: str | None, test_every: int | None
) -> Description:
    """The run that a loop is about to begin, read off its toolbox, curriculum and strategy."""
    encoding = toolbox.encoding
    operators = {name: alias for name, alias in vars(toolbox).items() if name in OPERATORS}
    function, _, decorators = unwrap(toolbox.individual)
    if decorators or not function.__module__.startswith("deap_wordle."):
        operators["individual"] = toolbox.individual  # our own follows from the rest
    settings = dict(
        describe_toolbox(toolbox),
        search="own loop" if fresh.own_loop else "grid",
        weights=fresh.population[0].fitness.weights,
        population=len(fresh.population),
        islands=fresh.islands,
        migration_interval=fresh.migration_interval,
        start_words=fresh.history[0][1],
        order=toolbox.order,
        encoding=encoding.name,
        encoding_sha256=digest([encoding.size, encoding.arguments]),
        test_every=test_every,
    )
    if fresh.strategy is not None:
        settings |= _describe_object("search", fresh.strategy)
    for name, value in (operators | {"curriculum": fresh.curriculum}).items():
        settings |= _describe_value(name, value)
    code = _code(fresh, toolbox, operators)
    return Description(
        settings=settings,
        preset=toolbox.preset,
        label=label,
        words=list(toolbox.words),
        generations=fresh.ngen,
        code=code,
        mixed=not code,
        founders=_founders(fresh, toolbox, "individual" in operators),
    )


def _describe_value(name: str, value: Any) -> Values:
    """A function by its name, and each bound argument by its own, as in `mutate.sigma`."""
    if isinstance(value, Curriculum):
        return _describe_object(name, value)
    function, arguments, decorators = unwrap(value)
    described = {name: _summary(function)}
    if decorators:
        arguments["decorators"] = decorators
    for key, part in arguments.items():
        if not isinstance(part, SEEDED):
            described |= _describe_value(f"{name}.{key}", part)
    return described


def _describe_object(name: str, made: Any) -> Values:
    """Its class, and the arguments that it keeps and that a checkpoint does not restore."""
    kind = type(made)
    described = {name: _SEARCHES.get(kind.__name__, kind.__name__)}
    prefix = "schedule" if name == "curriculum" and isinstance(made, Schedule) else name
    state = {"cond", "update_count", *getattr(made, "get_state", dict)()}  # those two are CMA-ES's
    taken = {key for base in kind.__mro__ for key in inspect.signature(base.__init__).parameters}  # type: ignore[misc]
    for attribute, value in getattr(made, "__dict__", {}).items():
        key = attribute.removeprefix("_")
        # `cma.Strategy` takes `**kargs`, which hides their names. So each of its numbers counts.
        if key not in state and (isinstance(value, Real) if "kargs" in taken else key in taken):
            if isinstance(value, float):  # the last digits of one that was worked out vary by CPU
                value = float(f"{value:.12g}")
            described |= _describe_value(f"{prefix}.{key}", value)
    return described


def _summary(value: Any) -> Any:
    """Plain data as it is, but a long list as a digest; anything else by its name."""
    text = json.dumps(value, default=_named, skipkeys=True)
    if text.startswith("[") and len(text) > _LONGEST:
        return f"sha256 {digest(text)}"
    return json.loads(text, parse_constant=str)  # as text, since NaN equals nothing


def _named(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else function_name(value)


def _code(fresh: State, toolbox: Toolbox, operators: Values) -> Digests:
    """A digest of each operator, alias and object. There are none if one is nested too deeply."""
    own = {k: v for k, v in vars(toolbox).items() if hasattr(v, "func") and k not in _NOT_OPERATORS}
    parts = {
        "the strategy": fresh.strategy,
        "the curriculum": fresh.curriculum,
        "the network": type(toolbox.network),
        "the encoding": type(toolbox.encoding),
        "the marking": getattr(toolbox.rules.marking, "function", None),
    }
    for name, alias in (own | operators).items():
        function, arguments, decorators = unwrap(alias)
        arguments.pop("seed", None)
        parts[f"toolbox.{name}"] = function, arguments, decorators
    try:
        return code_digests(parts, toolbox.seed)
    except RecursionError:
        return {}


def _founders(fresh: State, toolbox: Toolbox, own_initialiser: bool) -> str:
    digests = list(map(model_digest, fresh.population))
    if own_initialiser:
        drawn = len(set(digests)) == len(digests)
    else:
        kept = "seed", "preset", "encoding", "rules", "network"
        options = {name: getattr(toolbox, name) for name in kept}
        twin = make_toolbox(toolbox.words, order="file", start_words=fresh.history[0][1], **options)
        drawn = all(found == model_digest(twin.individual()) for found in digests)
    return "drawn" if drawn else digest(digests)
