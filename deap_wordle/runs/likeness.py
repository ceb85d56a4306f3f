"""Whether two runs can be shown to be alike but for their seeds, and so may be pooled.

Names cannot show it, since two lambdas share one. So a script's run also keeps digests of its
code and of its founders. In doubt, runs count as different.
"""

import json
import random
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import numpy as np
from deap import tools

from deap_wordle.encodings.registry import ENCODINGS
from deap_wordle.evolution.assembly import make_toolbox
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.operators.individual import Genome
from deap_wordle.policy.model import Model
from deap_wordle.policy.sparse import to_dense
from deap_wordle.runs.aliases import unwrap
from deap_wordle.runs.description import operators_of, read_description, read_preset
from deap_wordle.runs.fingerprints import fingerprint
from deap_wordle.runs.folder import RunFolder

# These differ with the seed and in nothing else that is not described.
_SEEDED = (np.random.Generator, np.random.RandomState, random.Random, Toolbox, tools.History)
_NOT_OPERATORS = ("map", "clone", "population", "individual", "from_model", "from_genes")


def code_digest(fresh: State, toolbox: Toolbox) -> str | None:
    """A digest of all that the operators and the user's own aliases do; None if too deep."""

    def seeded(name: str, value: Any) -> bool:
        is_seed = name.lower() == "seed" and isinstance(value, int) and value == toolbox.seed
        return is_seed or isinstance(value, _SEEDED)

    def parts(alias: Any) -> Any:
        function, args, keywords, decorators = unwrap(alias)
        bound = sorted((name, value) for name, value in keywords.items() if not seeded(name, value))
        return function, args, bound, decorators

    own = {k: v for k, v in vars(toolbox).items() if hasattr(v, "func") and k not in _NOT_OPERATORS}
    aliases = {name: parts(alias) for name, alias in sorted((own | operators_of(toolbox)).items())}
    own_encoding = None if toolbox.encoding.name in ENCODINGS else toolbox.encoding
    try:
        return fingerprint([aliases, fresh.strategy, own_encoding], ignore=seeded)
    except RecursionError:
        return None


def founders_digest(fresh: State, toolbox: Toolbox) -> str:
    """`drawn` if the seed alone made the founders, or else a digest of their weights."""
    digests = _weights_digests(map(toolbox.clone, fresh.population))  # a clone decodes, and goes
    if "individual" in operators_of(toolbox):
        drawn = len(set(digests)) == len(digests)
    else:
        twin = make_toolbox(
            toolbox.words,
            seed=toolbox.seed,
            preset=toolbox.preset,
            encoding=toolbox.encoding,
            order="file",
            start_words=fresh.history[0][1],
        )
        drawn = digests == _weights_digests(twin.individual() for _ in digests)
    return "drawn" if drawn else sha256(b"".join(digests)).hexdigest()


def _weights_digests(individuals: Iterable[Genome]) -> list[bytes]:
    return [sha256(to_dense(one.read_weights()).data).digest() for one in individuals]


def model_digest(model: Model) -> str:
    """A digest of all that decides how a model plays."""
    arrays = to_dense(model.read_weights()), model.read_tails(), model.vocabulary.is_answer
    parts = *(array.tobytes() for array in arrays), " ".join(model.words).encode()
    return sha256(b"".join(parts)).hexdigest()


def read_design(folder: RunFolder, generations: int | None) -> str | None:
    """A digest that runs share if only their seeds and labels differ; None if that is unknown."""
    about, design = folder.read_about(), read_description(folder)
    if "evaluate" in design and not about.get("code_sha256"):
        return None
    seeds = [k for k, v in design.items() if k.split(".")[-1] == "seed" and v == design["seed"]]
    design |= dict.fromkeys(seeds)
    # The length sets the shards' schedule.
    design |= {"generations": generations, "preset": read_preset(folder)}
    design |= {name: about.get(name) for name in ("code_sha256", "founders")}
    if folder.words.exists():  # the digest is of the teaching order, which the seed shuffles
        words = folder.read_words()
        design["word_list_sha256"] = sorted(words) if design["order"] == "shuffled" else words
    return sha256(json.dumps(design, sort_keys=True).encode()).hexdigest()[:16]
