"""Turns what earlier releases stored into today's formats, as it is read.

Models, checkpoints and run folders had the formats 1 to 3, and studies 1 and 2. Each function takes
plain values or arrays, and leaves those of today's format as they are. No other module knows how
the formats differ.
"""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.errors import UnusableFileError
from deap_wordle.game.rules import STANDARD
from deap_wordle.typing import Function, Values

#: For each later setting, the value that older runs had.
_BEFORE = dict(STANDARD.as_json(), network="published", hard=False, search="grid")
#: The number of attention's weights since format 4.
ATTENTION_WEIGHTS = 104
_ATTENTION = "attention", "attention-no-covariance", "attention-no-variance", "attention-one-pass"
#: The presets of format 1, by their name then, or by the function that made a script's founders.
_FIRST_PRESETS = {"classic": "classic-1", "init_he_normal": "classic-1", "init_tied": "tuned"}
#: The settings that only their own release can compare: digests, decorators, and any argument that
#: was a list or a dict. Each is matched as its name, a space and its value.
_OLD_FORMS = r"(encoding|from_model)_sha256|search\.size|\S+\.(decorators|\S+ (\[|sha256 |dict$))"
#: Where the preset `attention` has changed since format 3: as settings, and as a script shows them.
EARLIER_DEFAULTS: dict[str, Values] = {
    "attention": {
        "injection": "median",
        "games": 128,
        "rate": 0.4,
        "population": 64,
        "generations": 150,
        "start_words": 50,
        "shard_every": 3,
        "replay": 30.0,
    }
}
_OLD_DEFAULTS = (
    r"|(games\.count 128|inject inject_median)$"
    r"|search\.(dim|chiN|cc|cs|ccov1|ccovmu|damps) "  # CMA-ES takes these from the number of genes
)
_OLD_OPERATORS = "|preset|individual|evaluate|inject|mate|mutate|select|spread|vary"


def upgrade_model(arrays: Values) -> Values:
    """A model file's arrays."""
    if arrays["format_version"] >= 4:
        return arrays
    later = _BEFORE | {"network_arguments": "{}"}
    arrays = {name: np.array(value) for name, value in later.items()} | arrays
    if arrays["network"].item() in _ATTENTION:
        arrays["weights"] = _padded(arrays["weights"])
    return arrays


def upgrade_about(about: Values) -> Values:
    """The values of `run.json`. Under `comparable` are the settings that a resume can check."""
    if about["format_version"] >= 4:
        return about
    # A run that went on under a later release kept the description that it began with.
    run = about["run"]
    version = about.get("description_version", 1)
    preset = about.get("preset") or run.get("preset") or run.get("individual.0")
    if version == 1:
        preset = _FIRST_PRESETS.get(preset, run.get("preset"))
    is_first_script = version == 1 and "evaluate" in run
    skipped = _OLD_FORMS + _OLD_OPERATORS * (is_first_script or preset == "classic-1")
    if preset == "attention" and "evaluate" in run:  # a script goes on with today's defaults
        skipped += f"{_OLD_DEFAULTS}|start_words {min(run['words'], 50)}$"
    named = json.dumps([run, about.get("founders")], sort_keys=True)
    later = {
        "id": sha256(named.encode()).hexdigest()[:16],
        "files_have_id": version >= 3,
        "preset": preset,
        "run": _BEFORE | run,
        "comparable": [k for k, v in (_BEFORE | run).items() if not re.match(skipped, f"{k} {v}")],
        # Under a name that no code has today, so that it is never compared with that.
        "code": {"of an earlier release": about.get("code", about.get("code_sha256"))},
        "gene_names": None,
    }
    return {"label": None, "founders": None, "mixed": is_first_script} | about | later


def upgrade_settings(table: Values) -> Values:
    """The values of a run's own `settings.toml`. The preset `classic-1` has gone."""
    return table | {"preset": "classic"} if table.get("preset") == "classic-1" else table


def upgrade_progress(progress: Values, population: int) -> Values:
    """The values of `progress.json`. Format 1 counted only the generations."""
    count = progress["generation"] + 1
    rows = {"generations.csv": count, "scores.csv": count * population}
    progress.pop("champion_sha256", None)  # it was of the weights as they were then laid out
    return {"rows": rows} | progress


def upgrade_generations(table: Any, settings: Values) -> Any:
    """The DataFrame of `generations.csv`. Format 1 did not count evaluations and games."""
    if table["evaluations"].notna().any():
        return table
    return table.assign(**_totals(table["exposure_mean"], settings))


def _totals(exposure: Any, settings: Values) -> Values:
    """They follow from the settings, and each generation's mean number of words (generations,)."""
    each = settings.get("games.count", settings.get("games"))
    evaluations = np.full(len(exposure), settings["population"])
    games = evaluations * (each if isinstance(each, int) else 3 * np.array(exposure))
    return {"evaluations": evaluations.cumsum(), "games": games.cumsum().round().astype(int)}


def upgrade_scores(table: Any) -> Any:
    """The DataFrame of `scores.csv`. Before format 4, all who were scored made the population."""
    return table.fillna({"selected": 1})


def shards_of(words: Sequence[str], vocabulary: Any) -> Values:
    """The columns of `shards.csv`, from the champion's words and each generation's number of them.

    Before format 3, only the champion kept the order in which they were taught.
    """
    return {
        "word": list(words),
        "generation": np.searchsorted(vocabulary, range(len(words)), "right"),
    }


def upgrade_checkpoint(
    saved: Values,
    arrays: Values,
    settings: Values,
    encoding: Any,
    make_genome: Function,
    path: Path,
) -> Values:
    """The values of the checkpoint at `path`. `settings` and `encoding` are its run's."""
    if "state" in saved:
        return saved
    state: Values = {name: saved.get(name) for name in ("generation", "ngen", "history", "logbook")}
    if "records" in saved:  # formats 1 and 2
        state["logbook"] = rows = saved["records"]
        # They did not name their run, but another run's logbook has other fitnesses.
        table = path.with_name("generations.csv").read_text("latin-1")
        if any(repr(row["fitness_mean"]) not in table for row in rows[:3]):
            raise UnusableFileError(f"{path} belongs to another run: put this run's own back")
        for name, totals in _totals([row["exposure_mean"] for row in rows], settings).items():
            for row, total in zip(rows, totals.tolist(), strict=True):
                row.setdefault(name, total)
        size = saved["population"]
        centres = saved.get("centres", 0)
        saved["groups"] = {
            "population": size,
            "hall_of_fame": len(saved["genomes"]) - size - centres,
            "centre": centres,
        }
        saved["strategy"] = saved.get("strategy") is not None and {"rest": saved["strategy"]}

    def joined(owner: str) -> Any:
        own = {name.partition("_")[2]: arrays[name] for name in arrays if name.startswith(owner)}
        return saved[owner]["rest"] | own if saved.get(owner) else None

    genomes = map(make_genome, _genomes(saved, arrays, encoding))
    state |= {name: list(islice(genomes, size)) for name, size in saved["groups"].items()}
    state |= joined("words") or {}
    losses = state.pop("start_losses", None)
    leaders = state.pop("start_leader", None)
    state.update(
        centre=next(iter(state["centre"]), None),
        round_start=(losses, leaders[0]) if leaders else None,
        curriculum_state=joined("curriculum"),
        strategy_state=joined("strategy"),
    )
    if state["strategy_state"] and settings["network"] in _ATTENTION:
        state["strategy_state"] = {k: _padded(v, k) for k, v in state["strategy_state"].items()}
    return {"state": state, "rows": saved["rows"], "untested": {}}


def _genomes(saved: Values, arrays: Values, encoding: Any) -> Iterator[Values]:
    """Format 1 had no genes, so they start at zero. Later ones stored tails that differed."""
    network = encoding.network
    last = dict[str, Any]()
    encodings = saved.get("encodings", [(encoding.name, encoding.arguments)])

    def inflated(kind: str, data: Any) -> Any:
        """Formats 2 and 3 deflated each array as its bits less those of the one before."""
        if data.dtype != np.uint8:
            return data
        planes = np.frombuffer(zlib.decompress(data), np.uint8).reshape(4, -1)
        bits = planes.T.copy().view("<i4").ravel()
        before = last.get(kind, ())
        last[kind] = bits + before if len(before) == len(bits) else bits
        return last[kind].view("<f4")

    for number, entry in enumerate(saved["genomes"]):
        weights = arrays.get(f"weights_{number}")
        genes = arrays.get(f"genes_{number}")
        if weights is not None:
            places = arrays.get(f"pattern_{entry.get('pattern')}")
            values = inflated("weights", weights)
            if values.ndim == 2:  # format 1 had the places, and then the bits
                places = values[0]
                values = values[1].view(np.float32)
            weights = np.zeros(network.size, np.float32)
            weights[slice(len(values)) if places is None else places] = values
        named = encodings[entry.get("encoding", 0)]
        if named[0] == "direct":
            genes = genes if weights is None else weights
            genes = _padded(genes) if network.name in _ATTENTION else genes
        if f"tails_{number}" in arrays:
            tails = inflated("tails", arrays[f"tails_{number}"])
            if tails.ndim == 1:
                tails = tails.reshape(network.tail_size, -1).T.copy()
        words = (saved.get("texts") or saved["vocabularies"])[entry["vocabulary"]]
        if isinstance(words, str):  # with guess-only words in capitals
            text = "".join(words.split())
            flags = np.packbits(list(map(str.isupper, text[::5]))).tobytes()
            words = {"text": text.lower(), "rules": {}, "guess_only": flags.hex()}
        yield dict(
            entry,
            genes=[np.zeros(encoding.size) if genes is None else genes, None],
            weights=weights,
            tails=tails,
            vocabulary=json.dumps(words | {"rules": STANDARD.as_json() | words["rules"]}),
            encoding=named,
        )


def _padded(value: Any, name: str = "") -> Any:
    """Attention's weights (..., 51), with zeros for the later ones, which leave its play as it was.

    The state of CMA-ES, known by its `name`, gives those a variance of 1. Any other value stays.
    """
    if not isinstance(value, np.ndarray) or value.shape[-1:] != (51,):
        return value
    padded = np.full((*value.shape[:-1], ATTENTION_WEIGHTS), name == "diagD", value.dtype)
    if name in ("C", "B", "BD"):
        padded = np.eye(ATTENTION_WEIGHTS)
    padded[tuple(map(slice, value.shape))] = value
    return padded


def upgrade_study(stored: Values) -> Values:
    """`study.json`. Formats 1 and 2 also described each arm, which its runs do."""
    return {key: stored[key] for key in stored.keys() - {"descriptions", "own_measures"}}


def upgrade_study_result(stored: Any, folder: Path, about: Values) -> Any:
    """The result of the study's run in `folder`, whose `run.json` is `about`."""
    if "values" in stored:
        return stored
    # Format 1 tested a champion on the words that it knew, and did not say which those were.
    listed = sorted((folder / "vocabulary.txt").read_text("utf-8").split())
    whole = sha256(" ".join(listed).encode()).hexdigest() * (stored["words"] >= len(listed))
    own = stored.pop("answers", whole)
    generation = stored.pop("generation")
    code = stored.pop("code")
    others = stored.pop("others", {})
    measures = stored.pop("own", {})
    stored.pop("owner", None)
    tested_on = dict.fromkeys(stored, own)
    for name, scores in others.items():
        # On `test_words`, only attention chose among them alone. The rest had their own words too.
        words = scores.pop("answers")
        if name != "holdout" and about["run"]["network"] != "attention":
            words += own
        for score, value in scores.items():
            column = f"holdout_{score}" if name == "holdout" else f"{score}.{name}"
            stored[column] = value
            tested_on[column] = words
    # A function is free to ignore its seed.
    seed = about["run"]["seed"] if (folder / "settings.toml").exists() else int(folder.name[5:])
    return {
        "run": [about["label"], seed, about["id"], generation],
        "code": code,
        "values": {"known_words": stored["words"]} | stored | measures,
        "tested_on": tested_on,
    }
