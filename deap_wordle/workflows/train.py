"""Training and resuming, from settings to a finished run folder."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.algorithms import ea_curriculum
from deap_wordle.evolution.assembly import check_memory, make_toolbox
from deap_wordle.evolution.champion import sample_answers
from deap_wordle.evolution.generation import Generation
from deap_wordle.evolution.searches.registry import make_search
from deap_wordle.evolution.settings import Settings
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.rules import STANDARD
from deap_wordle.game.words import Vocabulary
from deap_wordle.parallel.hosts import Host, place_workers, read_hosts
from deap_wordle.parallel.memory import keep_freed_memory
from deap_wordle.parallel.pool import run_with_workers
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import Scorecard, evaluate_model
from deap_wordle.runs.description import Description
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.inputs import Inputs
from deap_wordle.runs.notices import long_step
from deap_wordle.runs.settings_file import read_settings
from deap_wordle.runs.settings_recorder import SettingsRecorder, describe_settings
from deap_wordle.wordfiles.forms import AUTO, Reading
from deap_wordle.wordfiles.wordlists import load_other_words, load_with_guesses
from deap_wordle.workflows.paths import open_model


class Watcher(Protocol):
    """Shows a run to its user."""

    def notify(self, message: str) -> None:
        """Show a one-line message."""

    def show(self, generation: Generation, total: int) -> None:
        """Show that a generation is done."""


class Trained(NamedTuple):
    """A finished run."""

    folder: RunFolder
    scorecard: Scorecard | None  # if a report was asked for


def train(
    settings: Settings, watcher: Watcher, *, report: bool = True, inputs: Inputs | None = None
) -> Trained:
    """Start a run in `settings.out`, and see it to its end. With `inputs`, no file is read."""
    if settings.out is None:
        raise InputError("train needs a folder for the run: give --out DIR")
    notes, inputs = settings.notes(), inputs or read_inputs(settings, watcher.notify)
    folder, settings = RunFolder(settings.out), inputs.complete(settings)
    toolbox, hosts = toolbox_for(settings, inputs), _hosts(settings)
    inputs.check_room(folder)  # before the lock's file is made, and again once it is held
    for note in notes:
        watcher.notify(note)
    if inputs.from_model is not None:
        _note_other_encoding(inputs.from_model, toolbox, watcher.notify)
    with folder.locked():
        inputs.check_room(folder)
        _evolve(SettingsRecorder(folder, settings, inputs, watcher.notify), toolbox, hosts, watcher)
        return Trained(folder, _conclude(folder, toolbox, watcher) if report else None)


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
        settings = Settings(**read_settings(folder.settings) | given)
        inputs = Inputs.kept_in(folder, settings)
        settings = inputs.complete(settings)
        toolbox = toolbox_for(settings, inputs)
        recorder = SettingsRecorder(folder, settings, inputs, watcher.notify)
        if recorder.is_finished(toolbox):
            watcher.notify(
                f"The run has finished its {settings.generations} generations: nothing more to do. "
                "To extend it, give --generations a larger total."
            )
        else:
            _evolve(recorder, toolbox, _hosts(settings), watcher)
        return Trained(folder, _conclude(folder, toolbox, watcher) if report else None)


def read_inputs(
    settings: Settings, notify: Callable[[str], None], **lists: Iterable[str]
) -> Inputs:
    """The files that the settings name. `lists` may stand for `words`, `guesses` and `order`.

    A starting model gives the rules that the settings do not, and the words if no list does.
    """
    full, given = settings.in_full(), {name: list(words) for name, words in lists.items()}
    model, implied = open_model(full.from_model) if full.from_model else None, STANDARD
    if model is not None:
        implied = model.rules
        full = replace(full, length=full.length or AUTO, alphabet=full.alphabet or AUTO)
        if not full.words and "words" not in given:
            given["words"] = [model.words[place] for place in model.answers]
            if model.guess_only and not full.guesses:
                given.setdefault("guesses", [one for one in model.words if one in model.guess_only])
    elif "words" in given:
        implied = full.rules_for([*given["words"], *given.get("guesses", ())])
    reading, rules = Reading.of(full), full.rules(implied)
    if "words" not in given:
        reading = reading.under(rules) if model is not None else reading
        (words, found), guesses = load_with_guesses(full.words, full.guesses, reading, notify)
        rules = replace(found, turns=rules.turns)
        given |= {"words": words} | ({"guesses": guesses} if guesses else {})
    for name in "guesses", "order":
        if name not in given and isinstance(path := getattr(full, name), Path):
            given[name] = load_other_words(path, reading, rules, notify)
    cleaned = {name: list(Vocabulary.of(words, (), rules).words) for name, words in given.items()}
    return Inputs(rules=rules, from_model=model, **cleaned)


def describe_run(settings: Settings, inputs: Inputs) -> Description:
    """The run that `train` would record. It raises an error if the settings cannot run together."""
    full = inputs.complete(settings)
    return describe_settings(full, inputs, toolbox_for(full, inputs))


def toolbox_for(full: Settings, inputs: Inputs) -> Toolbox:
    """The toolbox for complete settings. It raises an error if they cannot run together."""
    taken = inspect.signature(make_toolbox).parameters
    options = {name: value for name, value in full.essential().items() if name in taken}
    options |= {"guesses": inputs.guesses, "order": inputs.order or full.order}
    toolbox = make_toolbox(inputs.words, rules=inputs.rules, **options)
    search, size, islands = _shape(full)
    check_memory(size, len(toolbox.words), toolbox.network)
    _strategy(full, toolbox)  # it may refuse the genes or the population
    if islands > 1 and search != "grid":
        raise InputError(f"the search {search} has no islands: set islands to 1, or use grid")
    if islands > size // 2:
        raise InputError(f"{islands} islands need a population of at least {2 * islands}")
    if inputs.from_model is not None:
        toolbox.from_model(inputs.from_model)  # it may refuse the network or the rules
    return toolbox


def _strategy(full: Settings, toolbox: Toolbox) -> Any:
    search, size, _ = _shape(full)
    return make_search(
        search, toolbox, size, full.generations or 0, **full.search_arguments(search)
    )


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
    settings, model = recorder.settings, recorder.inputs.from_model
    (_, size, islands), generations = _shape(settings), settings.generations or 0

    def job(parallel_map: Callable[..., Any]) -> None:
        toolbox.register("map", parallel_map)
        ea_curriculum(
            toolbox.population(n=size)
            if model is None
            else [toolbox.from_model(model) for _ in range(size)],
            toolbox,
            generations,
            verbose=False,
            curriculum=settings.curriculum(),
            strategy=_strategy(settings, toolbox),
            islands=islands,
            migration_interval=settings.migration_interval or 1,
            callback=partial(watcher.show, total=generations),
            recorder=recorder,
        )

    workers = 1 + sum(place_workers(settings.workers, hosts).values())
    toolbox.task_size = max(2, min(16, size // workers))  # a stack plays faster
    keep_freed_memory()
    roster = recorder.folder.workers
    roster.unlink(missing_ok=True)  # a killed run leaves its own behind
    run_with_workers(
        job, workers=settings.workers, hosts=hosts, roster=roster, notify=watcher.notify
    )


def _conclude(folder: RunFolder, toolbox: Toolbox, watcher: Watcher) -> Scorecard:
    folder.lock.check()
    champion, words = folder.read_champion(), toolbox.words
    if len(champion.words) < len(words):
        watcher.notify(f"The schedule reached {len(champion.words):,} of {len(words):,} words.")
    if not folder.report.exists():
        watcher.notify(f"The champion is saved in {folder.champion}. Writing the report.")
        with long_step("Writing the report", watcher.notify):
            _write_report(folder)
    places = champion.answers[sample_answers(len(champion.answers), np.random.default_rng(0))]
    if len(places) < len(champion.answers):
        watcher.notify(f"Scoring on {len(places):,} of the answers; evaluate plays them all.")
    with long_step("Scoring the champion", watcher.notify):
        return evaluate_model(champion, [champion.words[at] for at in places], hard=toolbox.hard)


def _write_report(folder: RunFolder) -> None:
    from deap_wordle.reports.page import write_page  # pandas and Matplotlib are slow to load

    write_page([folder.path])
