"""The two kinds of arm. Each describes itself, and can run on a host that has none of our files."""

import inspect
import json
import platform
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.evolution.state import Generation
from deap_wordle.operators.context import global_generators_seeded
from deap_wordle.runs.description import Description
from deap_wordle.runs.fingerprints import model_digest, named_fingerprints
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.recorder import Recorder, describe_call
from deap_wordle.runs.settings_file import parse_setting, setting_name
from deap_wordle.studies.folder import Slot
from deap_wordle.workflows.train import read_inputs, resume, toolbox_for, train

#: Takes the seed and a `Recorder`, and calls `ea_curriculum` with that recorder.
ArmFunction = Callable[[int, Recorder], object]

#: Settings that a study decides, and how to say them instead.
RESERVED = {
    "seed": "give the study's seeds",
    "out": "give the study's folder",
    "workers": "give the study its workers",
    "hosts": "give the study its hosts",
    "label": "an arm's name is its label",
}
_WORD_LISTS = ("words", "guesses", "order")


class _Silent:
    """A `Watcher` that shows nothing, since a study has one progress bar."""

    def notify(self, message: str) -> None:
        pass

    def show(self, generation: Generation, total: int) -> None:
        pass


@dataclass(frozen=True)
class SettingsArm:
    """Runs of `train`."""

    name: str
    settings: Settings
    given: frozenset[str]  # the settings that the user named
    inputs: Inputs

    @classmethod
    def of(
        cls, name: str, given: Mapping[str, Any], notify: Callable[[str], None]
    ) -> "SettingsArm":
        """The arm, with its files read and its settings checked."""
        values: dict[str, Any] = {}
        lists: dict[str, Any] = {}
        for key, value in given.items():
            key = setting_name(key)
            if key in RESERVED:
                raise InputError(f"an arm cannot set {key}: {RESERVED[key]}")
            if isinstance(value, PathLike):
                values[key] = Path(fspath(value))
            elif key in _WORD_LISTS and isinstance(value, Iterable) and not isinstance(value, str):
                lists[key] = value
            elif value is not None:
                plain = value.item() if isinstance(value, np.generic) else value
                values[key] = parse_setting(key, plain)
        settings = Settings(**values, label=name)
        inputs = read_inputs(settings, notify, **lists)
        toolbox_for(settings := inputs.complete(settings), inputs)
        return cls(name, settings, frozenset(map(setting_name, given)), inputs)

    def describe(self) -> dict[str, Any]:
        """All that decides its runs, as JSON values."""
        settings = {k: v for k, v in self.settings.essential().items() if k not in RESERVED}
        files = {
            name: model_digest(value) if name == "from_model" else _digest(value)
            for name, value in vars(self.inputs).items()
            if value is not None and name != "rules"
        }
        return {"settings": json.loads(json.dumps(settings)), "files": files}

    def change_since(self, saved: dict[str, Any], slots: list[Slot]) -> str | None:
        """What sets it apart from its description and its runs, if anything does."""
        if not isinstance(saved.get("settings"), dict) or not isinstance(saved.get("files"), dict):
            return "it was a function"
        now = self.describe()
        for name in sorted({*saved["files"], *now["files"]}):  # a model, before its words
            if saved["files"].get(name) != now["files"].get(name):
                return f"{'the word list' if name == 'words' else name} is not the same"
        # A setting that a later release added is no change, unless the user has set it.
        for name in *saved["settings"], *sorted(self.given):
            old, new = saved["settings"].get(name), now["settings"].get(name)
            if old != new and SETTINGS[name].bears_on(self.settings.search):
                return f"{name} was {old!r} and is now {new!r}"
        return None

    def run(self, seed: int, folder: RunFolder) -> None:
        """Start the run, or go on with it."""
        if folder.holds_run():
            resume(folder.path, _Silent(), report=False)
        else:
            settings = replace(self.settings, seed=seed, out=folder.path)
            train(settings, _Silent(), report=False, inputs=self.inputs)


@dataclass(frozen=True)
class FunctionArm:
    """Runs of the user's own function."""

    name: str
    function: ArmFunction

    def __post_init__(self) -> None:
        try:
            inspect.signature(self.function).bind(0, None)
        except TypeError:
            raise InputError(
                "an arm is a dict of settings, or a function that takes (seed, recorder) and "
                "passes that recorder to ea_curriculum"
            ) from None

    def describe(self) -> dict[str, Any]:
        """The digests of the function and of all that it uses."""
        python = ".".join(platform.python_version_tuple()[:2])
        return {"function": named_fingerprints(self.function), "python": python}

    def change_since(self, saved: dict[str, Any], slots: list[Slot]) -> str | None:
        """What sets it apart from its description and its runs, if anything does."""
        if not isinstance(old := saved.get("function"), dict):
            return "it was a set of settings"
        now = self.describe()
        if saved.get("python") != now["python"]:
            return f"its code cannot be checked, since it began under Python {saved.get('python')}"
        if old.get("") == (new := now["function"])[""]:
            done = next(filter(Slot.is_done, slots), None)
            return self._change_in_run(done) if done else None
        name = next((name for name in new if old.get(name, new[name]) != new[name]), "")
        return f"{name}, which it uses, is not the same" if name else "its function is not the same"

    def _change_in_run(self, done: Slot) -> str | None:
        """Its code does not show what it reads, such as a word file. So let it set up a run."""
        try:
            now = describe_call(partial(self._call, done.seed), done.run.path)
        except Exception as error:
            return f"it now fails ({' '.join(f'{type(error).__name__}: {error}'.split())})"
        if now is None:
            return "it no longer records a run"
        return next(iter(Description.read(done.run).diff(now)), None)

    def run(self, seed: int, folder: RunFolder) -> None:
        """Start the run, or go on with it."""
        self._call(seed, Recorder(folder.path, label=self.name, notify=_Silent().notify))
        if not ((progress := folder.read_progress()) and progress.finished):
            raise InputError("it recorded no whole run: pass recorder= to ea_curriculum")

    def _call(self, seed: int, recorder: Recorder) -> None:
        # DEAP's operators draw from the global generators, which hold whatever ran here before.
        with global_generators_seeded(seed):
            self.function(seed, recorder)


Arm = SettingsArm | FunctionArm


def make_arm(name: str, given: Any, notify: Callable[[str], None]) -> Arm:
    """The arm for a dict of settings or a function."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > 80:
        raise InputError(f"an arm's name must be one line of 1 to 80 characters, not {name!r:.90}")
    try:
        if isinstance(given, Mapping):
            return SettingsArm.of(name, given, notify)
        return FunctionArm(name, given)
    except InputError as error:
        raise InputError(f"arm {name!r}: {error}") from error


def _digest(words: Iterable[str]) -> str:
    return sha256("".join(f"{word}\n" for word in words).encode()).hexdigest()
