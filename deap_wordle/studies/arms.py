"""The two kinds of arm. Each describes itself, and can run on a host that has none of our files."""

import inspect
import platform
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.generation import Generation
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.attention.network import Attention
from deap_wordle.operators.context import global_generators_seeded
from deap_wordle.runs.description import Description
from deap_wordle.runs.fingerprints import Walk
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.older_formats.fingerprints import FormerWalk
from deap_wordle.runs.recorder import Recorder, describe_call
from deap_wordle.runs.settings_file import parse_setting, setting_name
from deap_wordle.studies.folder import Slot
from deap_wordle.studies.measures import HOLDOUT
from deap_wordle.studies.word_lists import hold_out, read_test_words
from deap_wordle.wordfiles.forms import Reading
from deap_wordle.workflows.train import describe_run, read_inputs, resume, toolbox_for, train

#: Takes the seed and a `Recorder`, and calls `ea_curriculum` with that recorder.
ArmFunction = Callable[..., object]
_Notify = Callable[[str], None]
_PYTHON = ".".join(platform.python_version_tuple()[:2])

#: Settings that a study decides, and how to say them instead.
RESERVED = {
    "seed": "give the study's seeds",
    "out": "give the study's folder",
    "workers": "give the study its workers",
    "hosts": "give the study its hosts",
    "label": "an arm's name is its label",
} | dict.fromkeys(
    ("seeds", "measures", "target", "holdout", "test_words"),
    "it is the whole study's, so give it above the first [table], or to run_study",
)
_WORD_LISTS = ("words", "guesses", "order")


class _Silent:
    """A `Watcher` that shows nothing, since a study has one progress bar."""

    def notify(self, message: str) -> None:
        pass

    def show(self, generation: Generation, total: int) -> None:
        pass


class _ArmRecorder(Recorder):
    """Keeps the function's toolbox, with which its champion is scored."""

    toolbox: Toolbox | None = None

    def recording(self, fresh: State, toolbox: Toolbox, ngen: int) -> Any:
        self.toolbox = toolbox
        return super().recording(fresh, toolbox, ngen)


@dataclass(frozen=True)
class SettingsArm:
    """Runs of `train`."""

    name: str
    settings: Settings
    inputs: Inputs
    word_lists: dict[str, Vocabulary]  # on which its champions are also scored

    @classmethod
    def of(
        cls,
        name: str,
        given: Mapping[str, Any],
        notify: _Notify,
        holdout: float | None,
        test_words: Mapping[str, Any],
    ) -> "SettingsArm":
        """The arm, with its files read and its settings checked."""
        values = dict(arm_setting(*item) for item in given.items())
        lists = {key: values.pop(key) for key in _WORD_LISTS if isinstance(values.get(key), list)}
        settings = Settings(**{k: v for k, v in values.items() if v is not None}, label=name)
        for note in settings.notes():
            notify(note)
        inputs, word_lists = read_inputs(settings, notify, **lists), {}
        if holdout:
            word_lists[HOLDOUT], inputs = hold_out(inputs, holdout)
        network = toolbox_for(inputs.complete(settings), inputs).network
        rules = None if isinstance(network, Attention) else inputs.rules  # it adapts to any list
        for label, source in test_words.items():
            word_lists[label] = read_test_words(source, notify, Reading.of(settings), rules)
        return cls(name, inputs.complete(settings), inputs, word_lists)

    def describe(self) -> dict[str, Any]:
        """What sets its results apart from those of any other arm."""
        return {"design": describe_run(self.settings, self.inputs).design}

    def change_since(self, saved: dict[str, Any], begun: list[Slot]) -> str | None:
        """What sets it apart from its description and its runs, if anything does."""
        if "function" in saved:
            return "it was a function"
        return _first_change(
            begun, lambda slot: describe_run(replace(self.settings, seed=slot.seed), self.inputs)
        )

    def run(self, seed: int, folder: RunFolder) -> Toolbox:
        """Start the run, or go on with it. Returns a toolbox like the run's."""
        settings = replace(self.settings, seed=seed, out=folder.path)
        if folder.holds_run():
            resume(folder.path, _Silent(), report=False)
        else:
            train(settings, _Silent(), report=False, inputs=self.inputs)
        return toolbox_for(settings, self.inputs)


@dataclass(frozen=True)
class FunctionArm:
    """Runs of the user's own function."""

    name: str
    function: ArmFunction
    word_lists: dict[str, Vocabulary]
    test_every: int | None

    def __post_init__(self) -> None:
        try:
            inspect.signature(self.function).bind(0, None)
        except (TypeError, ValueError):
            raise InputError(
                "an arm is a dict of settings, or a function that takes (seed, recorder) and any "
                "swept values, and passes that recorder to ea_curriculum"
            ) from None

    def describe(self) -> dict[str, Any]:
        """The digests of the function and of all that it uses, in or out of its toolbox."""
        return {"function": Walk().by_name(self.function), "python": _PYTHON, "version": 2}

    def change_since(self, saved: dict[str, Any], begun: list[Slot]) -> str | None:
        """What sets it apart from its description and its runs, if anything does."""
        if not isinstance(old := saved.get("function"), dict):
            return "it was a set of settings"
        if saved.get("python") != _PYTHON:
            return f"its code cannot be checked, since it began under Python {saved.get('python')}"
        walk = Walk() if "version" in saved else FormerWalk(old)
        new = walk.by_name(self.function)
        if old.get("") != new[""]:
            name = next((name for name in new if old.get(name, new[name]) != new[name]), "")
            return (
                f"{name}, which it uses, is not the same"
                if name
                else "its function is not the same"
            )
        # Its code does not show what it reads from files. So let it set its runs up again.
        return _first_change(begun, self._describe_run)

    def _describe_run(self, slot: Slot) -> Description | str:
        try:
            now = describe_call(partial(self._call, slot.seed), slot.run.path, self.test_every)
            return now or "it no longer records a run"
        except Exception as error:
            return f"it now fails ({' '.join(f'{type(error).__name__}: {error}'.split())})"

    def run(self, seed: int, folder: RunFolder) -> Toolbox:
        """Start the run, or go on with it. Returns its toolbox."""
        recorder = _ArmRecorder(
            folder.path, label=self.name, notify=_Silent().notify, test_every=self.test_every
        )
        self._call(seed, recorder)
        progress = folder.read_progress()
        if recorder.toolbox is None or not (progress and progress.finished):
            raise InputError("it recorded no whole run: pass recorder= to ea_curriculum")
        return recorder.toolbox

    def _call(self, seed: int, recorder: Recorder) -> None:
        # DEAP's operators draw from the global generators, which hold whatever ran here before.
        with global_generators_seeded(seed):
            self.function(seed, recorder)


Arm = SettingsArm | FunctionArm


def make_arm(
    name: str,
    given: Any,
    notify: _Notify,
    holdout: float | None = None,
    test_words: Mapping[str, Any] = {},
    test_every: int | None = None,
) -> Arm:
    """The arm for a dict of settings or a function."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > 200:
        raise InputError(f"an arm's name must be one line of 1 to 200 characters, not {name!r:.90}")
    try:
        if isinstance(given, Mapping):
            return SettingsArm.of(
                name, {"test_every": test_every, **given}, notify, holdout, test_words
            )
        if holdout and callable(given):
            raise InputError(
                "a function chooses its own words, so holdout cannot reach them: leave some out "
                'in the function, and give them as test_words={"unseen": words}'
            )
        lists = {label: read_test_words(source, notify) for label, source in test_words.items()}
        return FunctionArm(name, given, lists, test_every)
    except InputError as error:
        raise InputError(f"arm {name!r}: {error}") from error


def arm_setting(key: str, value: Any) -> tuple[str, Any]:
    """A setting's name and its value, which for a word list may be the words themselves."""
    if key in RESERVED or (key := setting_name(key)) in RESERVED:
        raise InputError(f"an arm cannot set {key}: {RESERVED[key]}")
    if isinstance(value, PathLike):
        return key, Path(fspath(value))
    if key in _WORD_LISTS and isinstance(value, Iterable) and not isinstance(value, str):
        return key, list(value)
    plain = value.item() if isinstance(value, np.generic) else value
    return key, None if value is None else parse_setting(key, plain)


def _first_change(begun: list[Slot], describe: Callable[[Slot], Description | str]) -> str | None:
    for slot in begun:
        if slot.run.about.exists():
            now = describe(slot)
            changes = [now] if isinstance(now, str) else Description.read(slot.run).diff(now)
            if changes:
                return ", and ".join(changes[:3])
    return None
