"""Every setting, stated once.

A setting's flag, its key in a file, its checks and its place in a run's description all follow
from its field of `Settings`. If older runs had a value other than None, `older_formats` gives it.
"""

# ruff: noqa: RUF009  (`_setting` gives a `field`)

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from math import inf
from pathlib import Path
from typing import Any, get_args, get_origin

from deap_wordle.errors import check_choice, check_label, check_number
from deap_wordle.evolution.curricula import Curriculum, Replay, Schedule
from deap_wordle.evolution.presets import PRESETS, SPREADS
from deap_wordle.evolution.searches.strategy import SEARCHES
from deap_wordle.game.letters import LENGTHS
from deap_wordle.game.rules import (
    BOARDS,
    MASTERMIND,
    NAMED_GAMES,
    STANDARD,
    TURNS,
    Rules,
    all_codes,
)
from deap_wordle.game.words import MAX_WORDS, bundled_words
from deap_wordle.operators.encoding import encoding_names
from deap_wordle.operators.inject import HINTS, INJECTIONS
from deap_wordle.operators.score import MAX_GAMES
from deap_wordle.policy.network import NETWORKS, default_network
from deap_wordle.typing import Values, Words
from deap_wordle.wordfiles.forms import AUTO, Reading

MAX_GENERATIONS = 1_000_000
_GRID = ("grid",)
_ENDS = {
    "shards": ["shard_every", "shard_size"],
    "shard_every": ["shards"],
    "shard_size": ["shards"],
}


@dataclass(frozen=True)
class Setting:
    """What one setting is."""

    kind: type
    about: str  # its line in `--help`, which the choices follow
    usual: Any = None  # its value if neither the user nor the preset gives one
    span: tuple[float, float] = (1, inf)  # of a number
    choices: Collection[str] = ()  # all that a name may be, or what may stand for another value
    searches: Collection[str] = ()  # those that use it, unless all do
    kept: bool = True  # False if a run does not depend on it, once the words are read
    copy: str | None = None  # the name, in a run's folder, of the file that it names
    alias: str | None = None
    metavar: str | None = None  # text that has one is free, and no name

    def is_used_by(self, search: Any) -> bool:
        """Whether a search of this name uses the setting."""
        return not self.searches or search in self.searches

    def check(self, name: str, value: Any) -> None:
        """Raise an error unless `value` is one that the setting `name` may have."""
        if self.kind is str and self.choices and not self.metavar:
            check_choice(name, value, self.choices)
        elif self.kind in (int, float) and not (isinstance(value, str) and value in self.choices):
            name += "".join(f" (or {choice!r})" for choice in self.choices)
            check_number(name, value, *self.span, real=self.kind is float)


def _setting(about: str, default: Any = None, **more: Any) -> Any:
    return field(default=default, metadata={"about": about, **more})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a run. None leaves one to the preset."""

    out: Path | None = _setting("the folder for the new run", kept=False, metavar="DIR")
    label: str | None = _setting("the run's group in reports", metavar="TEXT")
    preset: str = _setting(
        "the operators, and other defaults", "tuned", usual="tuned", choices=PRESETS
    )
    seed: int = _setting("one seed gives one run", 0, usual=0, span=(0, 2**63 - 1))

    # The game.
    game: str | None = _setting(
        "the game (by default a model's own, or wordle)", choices=NAMED_GAMES
    )
    boards: int | None = _setting("boards, in place of the game's", span=(1, BOARDS[-1]))
    turns: int | None = _setting("guesses, in place of the game's", span=(2, TURNS[-1]))
    words: Path | None = _setting("a word list (default: a bundled one)", kept=False)
    column: str | None = _setting("the list's column: heading, number or 'all'", kept=False)
    charset: str | None = _setting("the lists' encoding, such as cp1252", kept=False)
    skip_invalid: bool = _setting("drop entries that are not words", False, kept=False)
    fold_accents: bool = _setting("drop accents that the alphabet lacks", False, kept=False)
    length: int | str | None = _setting(
        "letters in a word, usually 5, or", span=(LENGTHS[0], LENGTHS[-1]), choices=(AUTO,)
    )
    alphabet: str | None = _setting(
        "letters and ranges, as in a-zñ; usually a-z, or", choices=(AUTO,), metavar="LETTERS"
    )
    guesses: Path | None = _setting(
        "words that may be played and are never the answer", copy="guesses.txt"
    )
    hard: bool = _setting("play in hard mode", False)

    # The players.
    network: str | None = _setting("the network", choices=NETWORKS)
    encoding: str | None = _setting("the genes", choices=encoding_names(default_network()))
    from_model: Path | None = _setting(
        "a model or a run to start from", copy="start.npz", alias="from", metavar="MODEL"
    )

    # The search.
    search: str | None = _setting("how to breed", usual="grid", choices=SEARCHES)
    generations: int | None = _setting(
        "generations to breed after the founders", usual=80, span=(1, MAX_GENERATIONS)
    )
    population: int | None = _setting("the number of genomes", usual=64, span=(2, inf))
    islands: int | None = _setting("separate grids (tuned: one for 16 genomes)")
    migration_interval: int | None = _setting(
        "generations between migrations", usual=5, searches=_GRID
    )
    selection: str | None = _setting(
        "of parents", usual="ranked", choices=("ranked", "roulette"), searches=_GRID
    )
    cxpb: float | None = _setting(
        "the probability of crossover", usual=1.0, span=(0, 1), searches=_GRID
    )
    mutpb: float | None = _setting(
        "the probability of mutation", usual=1.0, span=(0, 1), searches=_GRID
    )
    sigma: float | None = _setting(
        "the deviation of samples, in es and cma", span=(1e-6, inf), searches=("es", "cma")
    )
    rate: float | None = _setting("the learning rate of es", span=(0, inf), searches=("es",))
    decay: float | None = _setting("the weight decay of es", span=(0, 1), searches=("es",))

    # The curriculum.
    start_words: int | str | None = _setting(
        "the first vocabulary's size, or", usual=50, choices=("all",)
    )
    order: Path | str | None = _setting(
        "a list of words to teach first, or",
        usual="shuffled",
        choices=("shuffled", "file"),
        copy="order.txt",
        metavar="ORDER",
    )
    shard_every: int | None = _setting("generations between shards")
    shard_size: int | None = _setting("words in a shard")
    shards: dict[int, int] | None = _setting("GENERATION:WORDS,... as a schedule")
    shard_win_rate: float | None = _setting("hold shards until this median win rate", span=(0, 1))
    replay: float | None = _setting(
        "an answer's weight is 1 + STRENGTH * its losses", span=(0, 1e12), metavar="STRENGTH"
    )
    injection: str | None = _setting("how a new word gets its tail", choices=INJECTIONS)
    hints: str | None = _setting("the hint boards", usual="rotations", choices=HINTS)
    spread: str | None = _setting(
        "a shard's reach", usual="global", choices=SPREADS, searches=_GRID
    )

    # Scoring.
    games: int | None = _setting("games in each generation's sample", span=(1, MAX_GAMES))
    colour_credit: float | None = _setting(
        "the weight in fitness of colours found", usual=0.0, span=(0, inf)
    )
    test_every: int | None = _setting("generations between fixed tests")

    workers: int | None = _setting("processes that compute, this one too", kept=False)
    hosts: Path | None = _setting("a file of ssh hosts, with a count or 'all'", kept=False)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None or getattr(Settings, name) is not None:
                SETTINGS[name].check(name, value)
        check_label(self.label)
        self.reading().rules()
        self.curriculum()

    def reading(self) -> Reading:
        """How to read the word lists. Mastermind has its own length and alphabet."""
        reading = Reading(
            self.column,
            self.skip_invalid,
            self.length,
            self.alphabet,
            self.fold_accents,
            self.charset,
        )
        if self.game != "mastermind":
            return reading
        reading = replace(reading, length=self.length or AUTO, alphabet=self.alphabet or AUTO)
        return reading.under(reading.rules(MASTERMIND))

    def rules(self, implied: Rules = STANDARD) -> Rules:
        """The rules that are asked for. Those `implied` stand in for "auto", and for no `game`."""
        game = NAMED_GAMES[self.game] if self.game else implied
        game = replace(game, boards=self.boards or game.boards, turns=self.turns or game.turns)
        return game.with_letters(self.reading().rules(implied))

    def rules_for(self, words: Words) -> Rules:
        """The same, where a list of words implies them."""
        return self.rules(Rules.of(words) if AUTO in (self.length, self.alphabet) else STANDARD)

    def with_rules(self, rules: Rules) -> "Settings":
        """The same settings, with these rules spelled out. Wordle needs no `game` or `boards`."""
        game = rules.game if rules.game in NAMED_GAMES else str(rules.marking)
        return replace(
            self,
            game=None if game == "wordle" else game,
            boards=None if rules.boards == Rules.named(game).boards else rules.boards,
            turns=rules.turns,
            length=rules.length,
            alphabet=rules.alphabet,
        )

    def default_words(self, rules: Rules) -> list[str]:
        """The answers if none are given: all of Mastermind's codes, or else a bundled list."""
        if "mastermind" not in (self.game, rules.game):
            return bundled_words(rules.length)
        check_number("the number of codes", len(rules.alphabet) ** rules.length, 1, MAX_WORDS)
        return all_codes(rules)

    def curriculum(self) -> Curriculum:
        """The curriculum that is asked for."""
        every, size, win_rate = self.shard_every, self.shard_size, self.shard_win_rate
        schedule = Schedule(every=every, size=size, shards=self.shards, win_rate=win_rate)
        return Replay(self.replay, schedule) if self.replay else schedule

    def in_full(self) -> "Settings":
        """The same, with the preset's choices filled in, so that later defaults change nothing."""
        preset = PRESETS[self.preset]
        usual = {name: setting.usual for name, setting in SETTINGS.items()} | preset.settings
        full = override(usual, self._given())
        full |= {
            k: float(v) for k, v in full.items() if v is not None and SETTINGS[k].kind is float
        }
        if full["islands"] is None:
            size = (full["search"] == "grid" and preset.island_size) or full["population"]
            full["islands"] = max(full["population"] // size, 1)
        return replace(self, **full)

    def essential(self) -> Values:
        """Those that decide the run. A file goes by the name of its copy in the run's folder."""
        return {
            name: SETTINGS[name].copy if isinstance(value, Path) else value
            for name, value in self._given().items()
            if SETTINGS[name].kept and SETTINGS[name].is_used_by(self.search or "grid")
        }

    def search_arguments(self, search: str) -> Values:
        """A search's own arguments, as these settings or their preset give them."""
        full = replace(self, search=search).in_full()._given()
        return {name: value for name, value in full.items() if search in SETTINGS[name].searches}

    def notes(self, search: str | None = None) -> list[str]:
        """A line for the user if they have set anything that the search ignores."""
        search = search or self.in_full().search
        ignored = [name for name in self._given() if not SETTINGS[name].is_used_by(search)]
        return [f"The search {search} ignores {', '.join(ignored)}."] if ignored else []

    def _given(self) -> Values:
        return {name: value for name, value in vars(self).items() if value is not None}


def _kind(annotation: Any) -> Any:
    """The first of a field's types: `int` for `int | str | None`."""
    first, *_ = get_args(annotation) or [annotation]
    return get_origin(first) or first


SETTINGS = {one.name: Setting(_kind(one.type), **one.metadata) for one in fields(Settings)}


def override(values: Values, changes: Values) -> Values:
    """The values with the changes, in which one way to schedule shards ends the other."""
    ended = {name for changed in changes for name in _ENDS.get(changed, ())}
    return {name: value for name, value in values.items() if name not in ended} | changes
