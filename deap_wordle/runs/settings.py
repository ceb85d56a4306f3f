"""The settings of `train`."""

from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from deap_wordle.encodings.registry import ENCODINGS
from deap_wordle.errors import check_choice, check_label, check_number
from deap_wordle.evolution.curriculum import Schedule
from deap_wordle.evolution.presets import PRESETS, Preset
from deap_wordle.evolution.searches.registry import SEARCHES

MAX_GENERATIONS = 1_000_000

#: Settings that a preset fills in when they are None.
FROM_PRESET = ("injection", "hints", "spread", "games", "colour_credit", "cxpb", "mutpb")
_FILLED = (*FROM_PRESET, "selection", "search", "population", "generations", "shard_every")
#: Settings that have no bearing on a run's course, once its words are read.
INCIDENTAL = ("out", "words", "column", "skip_invalid", "workers", "hosts")
#: Settings that name a file, and the name of its copy in the run's folder.
COPIES = {"guesses": "guesses.txt", "order": "order.txt", "from_model": "start.npz"}
#: What `order` may be, besides a file.
ORDERS = ("shuffled", "file")
#: Other names of settings, as in `--from`. Python keeps this one for itself.
ALIASES = {"from": "from_model"}


def _setting(default: Any, kind: type, about: str) -> Any:
    return field(default=default, metadata={"kind": kind, "about": about})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is both a key of a settings file and a flag of `train`."""

    out: Path | None = _setting(None, Path, "the folder for the new run")
    words: Path | None = _setting(None, Path, "a word list (default: the bundled one)")
    column: str | None = _setting(None, str, "the list's column: a heading, a number or 'all'")
    skip_invalid: bool = _setting(False, bool, "drop entries that are not five letters, a to z")
    guesses: Path | None = _setting(None, Path, "words that may be played and are never the answer")
    hard: bool = _setting(False, bool, "play in hard mode")
    label: str | None = _setting(None, str, "the run's group in reports")
    preset: str = _setting("tuned", str, "tuned, symmetric, or classic for the published design")
    search: str | None = _setting(None, str, "grid, es, cma, or random as a control")
    encoding: str | None = _setting(None, str, "the genes: tied, symmetric or direct")
    from_model: Path | None = _setting(None, Path, "a model or a run folder to start from")
    seed: int = _setting(0, int, "one seed gives one run")
    generations: int | None = _setting(None, int, "generations to breed after the founders")
    population: int | None = _setting(None, int, "the number of genomes")
    islands: int | None = _setting(None, int, "separate grids (tuned: one for 16 genomes)")
    migration_interval: int = _setting(5, int, "generations between migrations")
    start_words: int | str = _setting(50, int, "the first vocabulary's size, or 'all'")
    order: str | Path | None = _setting(None, Path, "shuffled (the default), file, or a word list")
    shard_every: int | None = _setting(None, int, "generations between shards")
    shard_size: int | None = _setting(None, int, "words in a shard")
    shards: dict[int, int] | None = _setting(None, dict, "GENERATION:WORDS,... as a schedule")
    shard_win_rate: float | None = _setting(None, float, "hold shards until this median win rate")
    injection: str | None = _setting(None, str, "raw, median, calibrated or spelled")
    hints: str | None = _setting(None, str, "hint grids: rotations, anagrams or published")
    spread: str | None = _setting(None, str, "a shard's reach: global, spatial or scattered")
    games: int | None = _setting(None, int, "games in each generation's sample")
    colour_credit: float | None = _setting(None, float, "the weight in fitness of colours found")
    selection: str | None = _setting(None, str, "of parents: ranked or roulette")
    cxpb: float | None = _setting(None, float, "the probability of crossover")
    mutpb: float | None = _setting(None, float, "the probability of mutation")
    workers: int | None = _setting(None, int, "processes that compute, on all hosts, this one too")
    hosts: Path | None = _setting(None, Path, "a file of ssh hosts, each with a count or 'all'")

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, PRESETS)
        check_label(self.label)
        check_number("seed", self.seed, 0, 2**63 - 1, whole=True)
        chosen = self._chosen()
        check_number("generations", chosen.generations, 1, MAX_GENERATIONS, whole=True)
        check_number("population", chosen.population, 2, whole=True)
        check_choice("search", chosen.search, SEARCHES)
        check_choice("encoding", self.encoding or chosen.encoding, ENCODINGS)
        for name in "islands", "migration_interval", "workers":
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), 1, whole=True)
        if self.start_words != "all":
            check_number("start_words (or 'all')", self.start_words, 1, whole=True)
        self.schedule()

    def _chosen(self) -> Preset:
        return PRESETS[self.preset].overridden(**{name: getattr(self, name) for name in _FILLED})

    def schedule(self) -> Schedule:
        """The curriculum that the settings ask for."""
        every, size = self.shard_every, self.shard_size
        return Schedule(every=every, size=size, shards=self.shards, win_rate=self.shard_win_rate)

    def in_full(self) -> "Settings":
        """The same, with the preset's choices filled in, so that later defaults change nothing."""
        chosen = self._chosen()
        filled = {k: getattr(chosen, k) for k in _FILLED if k != "shard_every" or not self.shards}
        size = (chosen.search == "grid" and chosen.island_size) or chosen.population
        return replace(self, islands=self.islands or max(chosen.population // size, 1), **filled)

    def essential(self) -> dict[str, Any]:
        """The settings that a run's folder keeps. A file goes by the name of its copy there."""
        given = {k: v for k, v in asdict(self).items() if k not in INCIDENTAL and v is not None}
        return given | {k: COPIES[k] for k, v in given.items() if isinstance(v, Path)}


KINDS = {setting.name: setting.metadata["kind"] for setting in fields(Settings)}
