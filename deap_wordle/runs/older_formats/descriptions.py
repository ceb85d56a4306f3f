"""Descriptions of versions 1 and 2. A run that goes on keeps the description that it began with."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial, reduce
from pathlib import Path
from typing import Any

from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.settings import SETTINGS
from deap_wordle.evolution.toolbox import Decorated, Toolbox
from deap_wordle.game.rules import STANDARD
from deap_wordle.runs.aliases import summary, unwrap, without_seeded
from deap_wordle.runs.folder import RunFolder

#: For each later setting, the value that older runs had. Any other was None.
BEFORE = {"search": "grid", "hard": False, "order": "shuffled", "network": "published"}
BEFORE |= asdict(STANDARD)
#: The first release's `classic` is now `classic-1`.
_RENAMED = {"classic": "classic-1"}
#: Its scripts' presets, by the function that made their founders.
_PRESETS = {"init_tied": "tuned", "init_he_normal": "classic-1"}


def upgrade_about(about: dict[str, Any]) -> dict[str, Any]:
    """The values of a `run.json`, in today's terms."""
    run, version = dict(about["run"]), about["description_version"]
    preset = about.get("preset") or run.get("preset")
    if version == 1:
        preset = _RENAMED.get(str(preset), preset) or _PRESETS.get(str(run.get("individual.0")))
        if "preset" in run:
            run["preset"] = preset
        if run.get("individual") == "_individual":
            run = {name: value for name, value in run.items() if not name.startswith("individual")}
        run = without_seeded(run)
    run |= {name: value for name, value in BEFORE.items() if name not in run}
    whole: dict[str, Any] = {"code": {}}
    if version < 3 and "evaluate" in run:  # a script's, with at most one digest for all its code
        run["curriculum"], digest = "Schedule", about.get("code_sha256")
        whole = {"code": {"all": digest}, "mixed": not digest}
    elif version < 3:  # it kept even the settings that its search ignores
        ignored = {name for name, one in SETTINGS.items() if not one.bears_on(run["search"])}
        run = {k: v for k, v in ({"selection": "ranked"} | run).items() if k not in ignored}
    return whole | about | {"run": run, "preset": preset}


def in_older_terms(
    now: dict[str, Any], operators: dict[str, Any], saved: dict[str, Any], version: int
) -> dict[str, Any]:
    """A new description's settings, as far as a `saved` one of that version would show them."""
    if version == 1:
        now = {name: value for name, value in now.items() if name.split(".")[0] not in operators}
        now |= without_seeded(dict(pair for one in operators.items() for pair in _by_place(*one)))
    if version < 3:
        if "schedule.shards" in now:  # a subclass went by no name of its own
            now = now | {"curriculum": "Schedule"}
        later = "search.", "schedule.", "encoding_sha256"
        now = {k: v for k, v in now.items() if k in saved or not k.startswith(later)}
    return now


def _by_place(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """In version 1, arguments went by position, and a decorator showed only in the name."""
    _, args, keywords, _ = unwrap(value)
    yield name, summary(_outermost(value))
    for key, part in (
        value.items() if isinstance(value, dict) else (*enumerate(args), *keywords.items())
    ):
        yield from _by_place(f"{name}.{summary(key)}", part)


def _outermost(value: Any) -> Any:
    """What DEAP's own `decorate` would have registered."""
    while isinstance(value, partial):
        value = value.func
    if not isinstance(value, Decorated):
        return value
    return reduce(lambda inner, outer: outer(inner), value.decorators, _outermost(value.function))


def upgrade_settings(path: Path, values: dict[str, Any]) -> dict[str, Any]:
    """A settings file's values. In a run's own, a preset's name means what it meant to that run."""
    folder = RunFolder(path.parent)
    if path == folder.settings and (preset := _first_preset(folder, values.get("preset"))):
        return values | {"preset": preset}
    return values


def upgrade_toolbox(folder: RunFolder, toolbox: Toolbox) -> None:
    """Give a script's toolbox the operators that its preset had when the run began."""
    if not (preset := _first_preset(folder, toolbox.preset)):
        return
    names = "injection", "hints", "spread", "cxpb", "mutpb", "selection"
    given = {name: getattr(toolbox.settings, name) for name in names}
    make = partial(make_toolbox, toolbox.words, seed=toolbox.seed, **given)
    today, then, toolbox.preset = make(preset=toolbox.preset), make(preset=preset), preset
    for alias in "mate", "select", "vary", "inject", "spread":
        now = getattr(toolbox, alias)
        if _call(now) == _call(getattr(today, alias)):  # the user has at most decorated it
            setattr(toolbox, alias, getattr(then, alias))
            if isinstance(now.func, Decorated):
                toolbox.decorate(alias, *now.func.decorators)


def _call(alias: Any) -> tuple[Any, ...]:
    function, args, keywords, _ = unwrap(alias)
    return function, args, keywords | {"rng": None}


def _first_preset(folder: RunFolder, name: Any) -> str | None:
    is_first = name in _RENAMED and folder.about.exists()
    return _RENAMED[name] if is_first and folder.read_about()["description_version"] == 1 else None
