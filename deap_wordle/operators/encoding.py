"""What an encoding is, and the one that every network has."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.network import Floats, Network, Weights
from deap_wordle.policy.registry import default_network
from deap_wordle.policy.shared import Shared

Genes = NDArray[np.float64]

PENALISED = "priced"  # in the `arguments` of an encoding that has genes for guess-only words


class Encoding(Shared):
    """Turns genes into weights. A subclass gives `names` and `decode`, and the rest is optional.

    An encoding never changes once it is made: individuals share it, and workers keep it.
    """

    #: One readable name for each gene.
    names: Sequence[str]
    #: About how far a gene may move in one step of our searches.
    scale: float = 1.0
    _network: Network | None = None

    def decode(self, genes: Genes) -> ArrayLike:
        """The network's weights for genes (size,), as a new array. Equal genes give equal ones."""
        raise NotImplementedError

    @property
    def network(self) -> Network:
        """The network whose weights it gives: the toolbox's."""
        return self._network or default_network()

    @property
    def size(self) -> int:
        """The number of genes."""
        return len(self.names)

    @property
    def name(self) -> str:
        """What model files and run folders call it: by default, its class's name."""
        return type(self).__name__

    @property
    def arguments(self) -> dict[str, Any]:
        """JSON values that model files keep. One of ours is rebuilt as `cls(**arguments)`."""
        return {}

    @classmethod
    def for_words(cls, words: Vocabulary) -> Self:
        """The encoding for a word list."""
        return cls()

    def draw(self, rng: np.random.Generator) -> Genes:
        """A founder's genes (size,): by default, standard normal."""
        return rng.standard_normal(self.size)

    def tails(self, words: Vocabulary) -> Floats:
        """The tails (words, tail size) of the first words. By default they are spelled: a prior."""
        return self.network.shared_tails(words)

    def tail_step(self, step: Genes, words: Vocabulary) -> Floats | None:
        """How far tails (words, tail size) move with a step (size,) of the genes, if they do."""
        return None

    def with_price(self) -> "Encoding":
        """The encoding for a list with guess-only words. It may have genes for their penalty."""
        return self.network.with_penalty(self)

    def __repr__(self) -> str:
        return f"<{self.name} encoding of {self.size:,} genes>"


class Direct(Encoding):
    """Every weight is a gene, in the order of `weights`. An edit to one is an edit to the other."""

    name = "direct"

    def __init__(self, network: Network | None = None) -> None:
        self._network = network
        self.scale = self.network.scale

    @property
    def size(self) -> int:
        return self.network.size

    @property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        return self.network.names

    def decode(self, genes: Genes) -> Floats:
        return genes.astype(np.float32)

    def draw(self, rng: np.random.Generator) -> Genes:
        return np.asarray(self.network.draw(rng), np.float64)

    def with_price(self) -> Self:
        return self


def encoding_names(network: Network) -> tuple[str, ...]:
    """The names of our encodings for a network."""
    return (*network.encodings, Direct.name)


def choose_encoding(
    choice: str | Encoding | type[Encoding], words: Vocabulary, network: Network
) -> Encoding:
    """The encoding for a word list, given a name, a subclass of `Encoding` or an instance."""
    if isinstance(choice, str):
        check_choice(f"the {network.name} network's encoding", choice, encoding_names(network))
        choice = network.encodings.get(choice, Direct)
    if isinstance(choice, type) and issubclass(choice, Encoding):
        choice = choice.for_words(
            Vocabulary.of(np.take(words.words, words.answers), (), words.rules)
        )
    if isinstance(choice, Direct):
        return Direct(network)
    if isinstance(choice, Encoding):
        choice = _for_network(choice, network)
    if not isinstance(choice, Encoding) or not getattr(choice, "size", 0):
        raise InputError(
            f"encoding must be one of {', '.join(encoding_names(network))}, or a subclass of "
            f"Encoding that has names and decode, not a {type(choice).__name__}"
        )
    return _for_network(choice.with_price(), network) if words.guess_only else choice


def _for_network(encoding: Encoding, network: Network) -> Encoding:
    if encoding.network is not network:
        vars(encoding := copy(encoding)).update(_network=network)
    return encoding


def rebuild_encoding(name: str, arguments: dict[str, Any], own: Encoding) -> Encoding | None:
    """The encoding that a file names: `own` if that is it, else one of ours, else None."""
    if (own.name, own.arguments) == (name, arguments):
        return own
    if name not in own.network.encodings:
        return Direct(own.network) if name == Direct.name else None
    try:
        given = {key: value for key, value in arguments.items() if key != PENALISED}
        encoding: Encoding = own.network.encodings[name](**given)
    except (TypeError, ValueError) as error:
        raise InputError(f"the saved {name} encoding cannot be rebuilt: {error}") from error
    return encoding.with_price() if arguments.get(PENALISED) else encoding


def decoded(encoding: Encoding, genes: Genes) -> Weights:
    """The weights for genes, checked and as float32, for reading only."""
    weights: Any = encoding.decode(genes.copy())
    if hasattr(weights, "places"):  # packed by the network
        return weights  # type: ignore[no-any-return]
    if np.shape(weights) != (encoding.network.size,):
        raise InputError(
            f"{encoding.name}.decode must return weights of shape ({encoding.network.size},), "
            f"not {np.shape(weights)}"
        )
    return np.ascontiguousarray(weights, np.float32)


def are_alike(first: Encoding, second: Encoding) -> bool:
    """Whether two encodings give their genes the same meaning."""
    return first is second or (first.name, first.size) == (second.name, second.size)
