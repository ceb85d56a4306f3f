"""Training and resuming, from settings to a finished run folder."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.assembly import check_memory, make_toolbox
from deap_wordle.evolution.generation import Generation
from deap_wordle.evolution.loop import ea_curriculum
from deap_wordle.evolution.searches.strategy import make_search
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.evolution.workers import has_workers
from deap_wordle.parallel.hosts import Host, hosts_for
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.runs.folder import WORKERS, read_progress
from deap_wordle.runs.recorder import Recorder, is_finished
from deap_wordle.runs.settings_file import Inputs, describe_settings, read_run
from deap_wordle.typing import Function, Notify
from deap_wordle.workflows.inputs import read_inputs
from deap_wordle.workflows.progress import notify, progress_bar

#: Each host imports these once, before it forks its workers.
PRELOAD = "deap_wordle.evolution.assembly", "deap_wordle.evolution.loop", "scipy.sparse"


def _ignore(*_: object) -> None:
    """A quiet run's `notify`, and the default `finish`."""


def train(
    settings: Settings,
    *,
    quiet: bool = False,
    inputs: Inputs | None = None,
    finish: Function = _ignore,
) -> Path:
    """Breed a new run in `settings.out`, which it returns. With `inputs`, no file is read.

    `finish` is called with the folder and a `map`, before the workers are sent away.
    """
    if settings.out is None:
        raise InputError("train needs a folder for the run: give --out DIR")
    say = _ignore if quiet else notify
    inputs = inputs or read_inputs(settings, say)
    full = inputs.complete(settings)
    toolbox = toolbox_for(full, inputs)
    hosts = hosts_for(full.hosts, full.workers)  # before any file is made
    inputs.check_room(settings.out)  # before the lock's file is made, and again once it is held
    for note in settings.notes():
        say(note)
    recorder = Recorder.of_settings(settings.out, full, inputs, say)
    with recorder.locked():
        inputs.check_room(settings.out)
        _evolve(full, toolbox, recorder, hosts, say, finish)
    return settings.out


def resume(path: Path, *, quiet: bool = False, finish: Function = _ignore, **changes: Any) -> Path:
    """Go on with the run in a folder. `changes` may be `generations`, `workers` and `hosts`."""
    say = _ignore if quiet else notify
    full, inputs = read_run(path, **changes)
    toolbox = toolbox_for(full, inputs)
    recorder = Recorder.of_settings(path, full, inputs, say)
    with recorder.locked():
        if is_finished(path, describe_settings(full, inputs, toolbox)):
            say(
                f"The run has finished its {full.generations} generations: nothing more to do. "
                "To extend it, give --generations a larger total."
            )
            finish(path, map)
        else:
            hosts = hosts_for(full.hosts, full.workers)
            _evolve(full, toolbox, recorder, hosts, say, finish)
    return path


def toolbox_for(full: Any, inputs: Inputs) -> Toolbox:
    """The toolbox for `Settings` in full. It raises an error if they cannot run together."""
    taken = inspect.signature(make_toolbox).parameters.keys() - {"game"}
    options = {name: value for name, value in full.essential().items() if name in taken}
    options.update(guesses=inputs.guesses, order=inputs.order or full.order)
    toolbox = make_toolbox(inputs.words, rules=inputs.rules, **options)
    check_memory(full.population, len(toolbox.words), toolbox.network)
    _strategy(full, toolbox)  # it may refuse the genes or the population
    if full.islands > 1 and full.search != "grid":
        raise InputError(f"the search {full.search} has no islands: set islands to 1, or use grid")
    if full.islands > full.population // 2:
        raise InputError(f"{full.islands} islands need a population of at least {2 * full.islands}")
    if inputs.from_model is not None:
        toolbox.register("individual", toolbox.from_model, inputs.from_model)
        toolbox.individual()  # it may refuse the network
    return toolbox


def _strategy(full: Any, toolbox: Toolbox) -> Any:
    arguments = full.search_arguments(full.search)
    return make_search(full.search, toolbox, full.population, full.generations, **arguments)


def _evolve(
    full: Any,
    toolbox: Toolbox,
    recorder: Recorder,
    hosts: list[Host] | None,
    say: Notify,
    finish: Function,
) -> None:
    folder = recorder.folder
    total = full.generations
    saved = read_progress(folder, if_damaged_none=True)

    def job(engine: Function) -> None:
        toolbox.register("map", engine)
        done = saved.generation if saved else 0
        with progress_bar(
            toolbox.rules.game, total, "generations", initial=done, delay=0, disable=say is _ignore
        ) as bar:

            def show(generation: Generation) -> None:
                text = "{vocabulary:,} words, median win rate {win_rate_median:.1%}"
                bar.set_postfix_str(text.format_map(generation.record), refresh=False)
                bar.update(generation.number - bar.n)

            if has_workers(engine) and finish is not _ignore:  # they are still starting
                import_module("deap_wordle.reports.page")
            population, _ = ea_curriculum(
                toolbox.population(n=full.population),
                toolbox,
                total,
                verbose=False,
                curriculum=full.curriculum(),
                strategy=_strategy(full, toolbox),
                islands=full.islands,
                migration_interval=full.migration_interval,
                callback=show,
                recorder=recorder,
            )
        reached = len(population[0].words)
        if reached < len(toolbox.words):
            say(f"The schedule reached {reached:,} of {len(toolbox.words):,} words.")
        finish(folder, engine)

    roster = folder / WORKERS
    roster.unlink(missing_ok=True)  # a killed run leaves its own behind
    run_with_workers(
        job, workers=full.workers, hosts=hosts, roster=roster, notify=say, preload=PRELOAD
    )
