"""The models and word lists that a job's settings name."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary, wide_words
from deap_wordle.policy.files import GENERAL, GENERAL_MODELS, load_model
from deap_wordle.policy.model import Model
from deap_wordle.runs.folder import CHAMPION, read_champion
from deap_wordle.runs.settings_file import Inputs
from deap_wordle.typing import Notify, Words
from deap_wordle.wordfiles.forms import AUTO
from deap_wordle.wordfiles.wordlists import load_other_words, load_words
from deap_wordle.workflows.progress import notify
from deap_wordle.workflows.teach import adapt, is_adaptable, teach

_BUNDLED = Path("bundled")


def open_model(path: Path, game: str | None = None) -> Model:
    """A model file, a run's champion, `bundled`, or the `general` model of a game's marking."""
    if path == _BUNDLED and not path.exists():
        return load_model()
    if str(path) == GENERAL and not path.exists():
        return load_model(GENERAL_MODELS[str(Rules.named(game or "wordle").marking)])
    if path.is_dir():
        return read_champion(path)
    return read_champion(path.parent) if path.name == CHAMPION else load_model(path)


def open_player(
    path: Path | None, settings: Settings, *, adapts: bool = False
) -> tuple[Model, list[str]]:
    """A model for the game and the lists of the settings, and the answers that it is to play.

    An attention model is adapted to the answers. Any other keeps its own and may lack some, or is
    refused if the job `adapts`. With no path it is the bundled champion or, for what that cannot
    play, `general` on the champion's words.
    """
    asked = STANDARD if path else settings.rules()
    if path or (not adapts and replace(asked, turns=max(asked.turns, STANDARD.turns)) == STANDARD):
        model = open_model(path or _BUNDLED, settings.game)
    else:
        model = adapt(GENERAL, wide_words(), rules=asked.with_letters(STANDARD))
    adapts = adapts or bool(settings.words and is_adaptable(model))
    lists = read_lists(settings, notify, model, adapts=adapts or is_adaptable(model))
    if adapts or _has_other_letters(model, lists.rules):
        return adapt(model, lists.words, guesses=lists.guesses, rules=lists.rules), lists.words
    model = model.with_rules(lists.rules)
    answers = set(lists.words)
    new = [word for word in model.vocabulary.lacks(lists.guesses or ()) if word not in answers]
    if new:
        notify(f"Adding {len(new):,} guess-only words by injection.")
        model = teach(model, guesses=new)
    return model, lists.words


def read_inputs(settings: Settings, notify: Notify, **lists: Words) -> Inputs:
    """The files that a run's settings name. `lists` may stand for `words`, `guesses` and `order`.

    The starting model is put in the run's game, and keeps no answers but the run's. Shards bring
    those that it lacks.
    """
    full = settings.in_full()
    if not full.from_model:
        return read_lists(full, notify, given=lists)
    model = open_model(full.from_model, full.game)
    inputs = read_lists(full, notify, model, adapts=is_adaptable(model), given=lists)
    answers = set(inputs.words)
    if _has_other_letters(model, inputs.rules):
        model = adapt(model, inputs.words, guesses=inputs.guesses, rules=inputs.rules)
    elif answers.isdisjoint(model.vocabulary.answer_words):
        model = teach(model, inputs.words)
    kept = [word for word in model.words if (word in answers) != (word in model.guess_only)]
    vocabulary = Vocabulary.of(kept, model.guess_only - answers, inputs.rules)
    tails = model.read_tails()[model.vocabulary.numbers(kept)]
    start = Model(
        model.read_weights(), tails, vocabulary, model.traits, model.genotype, model.network
    )
    return replace(inputs, from_model=start)


def read_lists(
    settings: Settings,
    notify: Notify,
    model: Model | None = None,
    *,
    adapts: bool = False,
    given: Mapping[str, Words] = {},
) -> Inputs:
    """The rules and the word lists of the settings, unless a list is `given`.

    A model gives the rules that the settings do not, and the words if no list does. Only if it
    `adapts` may a list bring a length and letters of its own.
    """
    lists: Any = {name: list(words) for name, words in given.items()}
    reading = settings.reading()
    if model is None:
        known = [*lists.get("words", ()), *lists.get("guesses", ())]
        rules = settings.rules_for(known) if "words" in lists else settings.rules()
    else:
        settings = replace(
            settings, length=settings.length or AUTO, alphabet=settings.alphabet or AUTO
        )
        rules = settings.rules(model.rules)
        reading = settings.reading() if adapts else reading.under(rules)
        if not settings.words and "words" not in lists and all(map(rules.is_word, model.words)):
            lists["words"] = model.vocabulary.answer_words
            guesses = list(filter(model.guess_only.__contains__, model.words))
            if settings.guesses:  # with no other list, `column` is this one's
                guesses = load_words(settings.guesses, reading.under(rules), notify).words
            lists.setdefault("guesses", guesses)
    if settings.game == "mastermind" and not settings.words:
        lists.setdefault("words", settings.default_words(rules))
    if "words" not in lists:
        lists["words"], form = load_words(settings.words, reading, notify)
        if settings.guesses and reading.alphabet == AUTO:  # it takes the letters of both lists
            reading = replace(reading, length=form.length)
            lists["guesses"], wider = load_other_words(settings.guesses, reading, notify)
            form = Rules(form.length, form.alphabet + wider.alphabet)
        rules = rules.with_letters(form)
    for name in "guesses", "order":
        path = getattr(settings, name)
        if name not in lists and isinstance(path, Path):
            lists[name] = load_other_words(path, reading.under(rules), notify).words
    lists = {
        name: list(Vocabulary.of(words, (), rules).words)
        for name, words in lists.items()
        if words or name == "words"
    }
    return Inputs(rules=rules, **lists)


def _has_other_letters(model: Model, rules: Rules) -> bool:
    return model.rules.with_letters(rules) != model.rules


def check_new_file(path: Path) -> None:
    """Raise an error, before any work is done, unless a new file can be made at `path`."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists: choose another name, or remove it")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"{path}: there is no folder {path.parent} that can be written to")
