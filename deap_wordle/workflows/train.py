"""Training and resuming, from settings to a finished run folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from deap_wordle.errors import InputError
from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.limits import check_memory
from deap_wordle.evolution.loop import ea_curriculum
from deap_wordle.evolution.state import Generation
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome
from deap_wordle.parallel.hosts import Host, place_workers, read_hosts
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.policy.scorecard import Scorecard, evaluate_model
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.notices import long_step
from deap_wordle.runs.settings import FROM_PRESET, Settings
from deap_wordle.runs.settings_file import read_settings
from deap_wordle.runs.settings_recorder import SettingsRecorder
from deap_wordle.workflows.words import load_words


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


def train(settings: Settings, watcher: Watcher, *, report: bool = True) -> Trained:
    """Start a run in `settings.out`, and see it to its end."""
    if settings.out is None:
        raise InputError("train needs a folder for the run: give --out DIR")
    folder, settings = RunFolder(settings.out), settings.in_full()
    words = load_words(settings.words, settings.column, settings.skip_invalid, watcher.notify)
    toolbox, hosts = toolbox_for(settings, words), _hosts(settings)
    folder.check_unused(words)  # before the lock's file is made, and again once it is held
    with folder.locked():
        folder.check_unused(words)
        _evolve(SettingsRecorder(folder, settings, words, watcher.notify), toolbox, hosts, watcher)
        return _conclude(folder, words, watcher, report)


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
        values = read_settings(folder.settings) | {k: v for k, v in given.items() if v is not None}
        settings = Settings(**values).in_full()
        if settings.words not in (None, folder.words):
            raise InputError(f"{folder.settings}: words must stay {folder.words.name!r}")
        words = folder.read_words()
        toolbox = toolbox_for(settings, words)
        recorder = SettingsRecorder(folder, settings, words, watcher.notify)
        if recorder.is_finished(toolbox):
            watcher.notify(
                f"The run has finished its {settings.generations} generations: nothing more to do. "
                "To extend it, give --generations a larger total."
            )
        else:
            _evolve(recorder, toolbox, _hosts(settings), watcher)
        return _conclude(folder, words, watcher, report)


def toolbox_for(settings: Settings, words: list[str]) -> Toolbox:
    """The toolbox that the settings describe."""
    options = {name: getattr(settings, name) for name in ("preset", "start_words", *FROM_PRESET)}
    toolbox = make_toolbox(words, seed=settings.seed, **options)
    check_memory(settings.population, len(toolbox.words))
    return toolbox


def run_loop(settings: Settings, toolbox: Toolbox, **options: Any) -> tuple[list[Genome], Any]:
    """`ea_curriculum` as the settings describe it, with any further `options` of its own."""
    return ea_curriculum(
        toolbox.population(n=settings.population),
        toolbox,
        settings.generations,
        verbose=False,
        schedule=settings.schedule(),
        islands=settings.in_full().islands or 1,
        migration_interval=settings.migration_interval,
        **options,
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
        show = partial(watcher.show, total=settings.generations)
        run_loop(settings, toolbox, callback=show, recorder=recorder)

    keep_freed_memory()
    roster = recorder.folder.workers
    roster.unlink(missing_ok=True)  # a killed run leaves its own behind
    run_with_workers(
        job, workers=settings.workers, hosts=hosts, roster=roster, notify=watcher.notify
    )


def _conclude(folder: RunFolder, words: list[str], watcher: Watcher, report: bool) -> Trained:
    folder.lock.check()
    champion = folder.read_champion()
    if len(champion.words) < len(words):
        watcher.notify(f"The schedule reached {len(champion.words):,} of {len(words):,} words.")
    if report and not folder.report.exists():
        watcher.notify(f"The champion is saved in {folder.champion}. Writing the report.")
        with long_step("Writing the report", watcher.notify):
            _write_report(folder)
    with long_step("Scoring the champion", watcher.notify):
        return Trained(folder, evaluate_model(champion))


def _write_report(folder: RunFolder) -> None:
    from deap_wordle.reports.page import write_report  # pandas and seaborn are slow to load

    write_report([folder.path])
