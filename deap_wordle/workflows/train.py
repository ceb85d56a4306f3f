"""Training and resuming, from settings to a finished run folder."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from deap_wordle.errors import InputError
from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.loop import ea_curriculum
from deap_wordle.evolution.searches.registry import make_search
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.evolution.state import Generation
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome
from deap_wordle.parallel.hosts import Host, place_workers, read_hosts
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import Scorecard, evaluate_model
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.notices import long_step
from deap_wordle.runs.settings_recorder import SettingsRecorder, recorded_settings
from deap_wordle.workflows.paths import open_model
from deap_wordle.workflows.words import load_other_words, load_words


class Watcher(Protocol):
    """Shows a run to its user."""

    def notify(self, message: str) -> None:
        """Show a one-line message."""

    def show(self, generation: Generation, total: int) -> None:
        """Show that a generation is done."""


class Trained(NamedTuple):
    """A finished run."""

    folder: RunFolder
    scorecard: Scorecard


def train(
    settings: Settings, watcher: Watcher, *, report: bool = True, inputs: Inputs | None = None
) -> Trained:
    """Start a run in `settings.out`, and see it to its end. With `inputs`, no file is read."""
    if settings.out is None:
        raise InputError("train needs a folder for the run: give --out DIR")
    notes, folder, settings = settings.notes(), RunFolder(settings.out), settings.in_full()
    inputs = inputs or read_inputs(settings, watcher.notify)
    if inputs.guesses and not settings.guesses:  # the starting model's
        settings = replace(settings, guesses=settings.from_model)
    toolbox, hosts = toolbox_for(settings, inputs), _hosts(settings)
    inputs.check_room(folder)  # before the lock's file is made, and again once it is held
    for note in notes:
        watcher.notify(note)
    if inputs.from_model is not None:
        _note_other_encoding(inputs.from_model, toolbox, watcher.notify)
    with folder.locked():
        inputs.check_room(folder)
        _evolve(SettingsRecorder(folder, settings, inputs, watcher.notify), toolbox, hosts, watcher)
        return _conclude(folder, toolbox, watcher, report)


def resume(
    path: Path,
    watcher: Watcher,
    *,
    generations: int | None = None,
    workers: int | None = None,
    hosts: Path | None = None,
    report: bool = True,
) -> Trained:
    """Go on with the run in a folder, up to `generations` in all if that is given."""
    folder = RunFolder(path)
    if folder.about.exists() or not folder.holds_run():
        folder.read_about()  # names a folder of another kind, or of a newer format
    if not folder.settings.exists():
        raise InputError(
            f"{path} has no {folder.settings.name}: if a script recorded it, run that script again"
        )
    with folder.locked():
        given: dict[str, Any] = {"generations": generations, "workers": workers, "hosts": hosts}
        given = {name: value for name, value in given.items() if value is not None}
        settings = Settings(**recorded_settings(folder.settings) | given).in_full()
        inputs = Inputs.kept_in(folder, settings)
        toolbox = toolbox_for(settings, inputs)
        recorder = SettingsRecorder(folder, settings, inputs, watcher.notify)
        if recorder.is_finished(toolbox):
            watcher.notify(
                f"The run has finished its {settings.generations} generations: nothing more to do. "
                "To extend it, give --generations a larger total."
            )
        else:
            _evolve(recorder, toolbox, _hosts(settings), watcher)
        return _conclude(folder, toolbox, watcher, report)


def read_inputs(settings: Settings, notify: Callable[[str], None]) -> Inputs:
    """The files that the settings name. A starting model gives the words if no list does."""

    def read(path: Path | str | None) -> list[str] | None:
        if not isinstance(path, Path):
            return None
        return load_other_words(path, settings.skip_invalid, notify)

    model = open_model(settings.from_model) if settings.from_model else None
    guesses, order = read(settings.guesses), read(settings.order)
    if model is None or settings.words:
        words = load_words(settings.words, settings.column, settings.skip_invalid, notify)
    else:
        words = [model.words[place] for place in model.answers]
        guesses = guesses or [word for word in model.words if word in model.guess_only] or None
    return Inputs(words, guesses, order, model)


def toolbox_for(settings: Settings, inputs: Inputs | list[str]) -> Toolbox:
    """The toolbox that the settings describe. It raises an error if they cannot run together."""
    settings, inputs = settings.in_full(), inputs if isinstance(inputs, Inputs) else Inputs(inputs)
    names = SETTINGS.keys() & inspect.signature(make_toolbox).parameters
    files = {"words": inputs.words, "guesses": inputs.guesses}
    options = {name: getattr(settings, name) for name in names} | files
    toolbox = make_toolbox(**options | {"order": inputs.order or settings.order})
    search, size, islands = _shape(settings)
    check_memory(size, len(toolbox.words), toolbox.network)
    _strategy(settings, toolbox)  # it may refuse the genes or the population
    if islands > 1 and search != "grid":
        raise InputError(f"the search {search} has no islands: set islands to 1, or use grid")
    if islands > size // 2:
        raise InputError(f"{islands} islands need a population of at least {2 * islands}")
    return toolbox


def run_loop(
    settings: Settings, toolbox: Toolbox, model: Model | None = None, **options: Any
) -> tuple[list[Genome], Any]:
    """`ea_curriculum` as the settings describe it, from copies of `model` if there is one."""
    settings = settings.in_full()
    _, size, islands = _shape(settings)
    return ea_curriculum(
        toolbox.population(n=size)
        if model is None
        else [toolbox.from_model(model) for _ in range(size)],
        toolbox,
        settings.generations or 0,
        verbose=False,
        schedule=settings.schedule(),
        islands=islands,
        migration_interval=settings.migration_interval or 1,
        strategy=_strategy(settings, toolbox),
        **options,
    )


def _strategy(full: Settings, toolbox: Toolbox) -> Any:
    search, size, _ = _shape(full)
    return make_search(search, toolbox, size, full.generations or 0, **full.search_arguments())


def _shape(full: Settings) -> tuple[str, int, int]:
    assert full.search and full.population and full.islands
    return full.search, full.population, full.islands


def _note_other_encoding(model: Model, toolbox: Toolbox, notify: Callable[[str], None]) -> None:
    ours = toolbox.encoding.name
    if model.genotype and ours not in (theirs := model.genotype.encoding, "direct"):
        notify(
            f"The starting model has {theirs} genes and this run has {ours} ones, which will add "
            "to its weights. To go on with its own genes, give the preset that bred it."
        )


def _hosts(settings: Settings) -> list[Host] | None:
    hosts = read_hosts(settings.hosts) if settings.hosts else None
    place_workers(settings.workers, hosts)  # refuses a bad count before any file is made
    return hosts


def _evolve(
    recorder: SettingsRecorder, toolbox: Toolbox, hosts: list[Host] | None, watcher: Watcher
) -> None:
    settings = recorder.settings

    def job(parallel_map: Callable[..., Any]) -> None:
        toolbox.register("map", parallel_map)
        show = partial(watcher.show, total=settings.generations or 0)
        run_loop(settings, toolbox, recorder.inputs.from_model, callback=show, recorder=recorder)

    workers = 1 + sum(place_workers(settings.workers, hosts).values())
    toolbox.task_size = max(2, min(16, _shape(settings)[1] // workers))  # a stack plays faster
    keep_freed_memory()
    roster = recorder.folder.workers
    roster.unlink(missing_ok=True)  # a killed run leaves its own behind
    run_with_workers(
        job, workers=settings.workers, hosts=hosts, roster=roster, notify=watcher.notify
    )


def _conclude(folder: RunFolder, toolbox: Toolbox, watcher: Watcher, report: bool) -> Trained:
    folder.lock.check()
    champion, words = folder.read_champion(), toolbox.words
    if len(champion.words) < len(words):
        watcher.notify(f"The schedule reached {len(champion.words):,} of {len(words):,} words.")
    if report and not folder.report.exists():
        watcher.notify(f"The champion is saved in {folder.champion}. Writing the report.")
        with long_step("Writing the report", watcher.notify):
            _write_report(folder)
    with long_step("Scoring the champion", watcher.notify):
        return Trained(folder, evaluate_model(champion, hard=toolbox.hard))


def _write_report(folder: RunFolder) -> None:
    from deap_wordle.reports.page import write_page  # pandas and Matplotlib are slow to load

    write_page([folder.path])
