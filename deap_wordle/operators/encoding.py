"""What an encoding is, and the one that every network has."""

from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.words import Shared, Vocabulary
from deap_wordle.policy.network import Network, default_network, settable_property
from deap_wordle.typing import Doubles, Floats, Rng, Values

#: How files mark the `arguments` of an encoding with genes for guess-only words.
PENALISED = "priced"


class Encoding(Shared):
    """Turns genes into weights. A subclass gives `decode`, and `names` or `draw`.

    With `names`, genes are an array of that many reals. Without, they are whatever sequence `draw`
    returns, such as a list whose length varies or a `gp.PrimitiveTree`. An encoding never changes
    once it is made: individuals share it, and workers keep it.
    """

    #: One readable name for each gene.
    names: Sequence[str] = ()
    #: About how far a gene may move in one step of our searches.
    scale: float = 1.0

    def decode(self, genes: Any) -> ArrayLike:
        """The network's weights for some genes, as a new array. Equal genes give equal ones."""
        raise NotImplementedError

    @settable_property
    def network(self) -> Network:
        """The network whose weights it gives: the toolbox's."""
        return default_network()

    @settable_property
    def size(self) -> int:
        """The number of genes, or 0 if it is not fixed."""
        return len(self.names)

    @settable_property
    def name(self) -> str:
        """What model files and run folders call it: by default, its class's name."""
        return type(self).__name__

    @settable_property
    def arguments(self) -> Values:
        """JSON values that model files keep. One of ours is rebuilt as `cls(**arguments)`."""
        return {}

    @classmethod
    def for_words(cls, words: Vocabulary) -> Self:
        """The encoding for a word list."""
        return cls()

    def draw(self, rng: Rng) -> Any:
        """A founder's genes: by default (size,), and standard normal."""
        return rng.standard_normal(self.size)

    def to_plain(self, genes: Any) -> Any:
        """Genes that have no `names`, as JSON values for files: by default, a list of them."""
        return [np.asarray(gene).tolist() for gene in genes]

    def from_plain(self, value: Any) -> Any:
        """The inverse of `to_plain`. The value comes from a file, so never `eval` it."""
        return value

    def tails(self, words: Vocabulary) -> Floats:
        """The tails (words, tail size) of the first words. By default they are spelled: a prior."""
        return self.network.shared_tails(words)

    def tail_step(self, step: Doubles, words: Vocabulary) -> Floats | None:
        """How far tails (words, tail size) move with a step (size,) of the genes, if they do.

        It must be linear in the step.
        """
        return None

    def with_price(self) -> "Encoding":
        """The encoding for a list with guess-only words. It may have genes for their penalty."""
        return self.network.with_penalty(self) if self.size else self

    def __repr__(self) -> str:
        return f"<{self.name} encoding of {self.size:,} genes>"


class Direct(Encoding):
    """The genes are the weights themselves."""

    name = "direct"

    def __init__(self, network: Network) -> None:
        self.network = network
        self.scale = network.scale
        self.size = network.size or 0

    @property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        return self.network.names

    def decode(self, genes: Any) -> Any:
        return checked_genes(self, genes)

    def draw(self, rng: Rng) -> Any:
        return self.network.draw(rng)

    def to_plain(self, genes: Any) -> Any:
        return self.network.to_plain(genes)

    def from_plain(self, value: Any) -> Any:
        return self.network.from_plain(value)

    def with_price(self) -> Self:
        return self


def encoding_names(network: Network) -> tuple[str, ...]:
    """The names of our encodings for a network."""
    return (*network.encodings, Direct.name)


def choose_encoding(choice: Any, words: Vocabulary, network: Network) -> Encoding:
    """The encoding for a word list, given a name, a subclass of `Encoding` or an instance."""
    if isinstance(choice, str):
        check_choice(f"the {network.name} network's encoding", choice, encoding_names(network))
        choice = network.encodings.get(choice, Direct)
    if choice is Direct or isinstance(choice, Direct):
        return Direct(network)
    if isinstance(choice, type) and issubclass(choice, Encoding):
        choice = choice.for_words(Vocabulary.of(words.answer_words, (), words.rules))
    if isinstance(choice, Encoding):
        encoding = _for_network(choice, network)
        if encoding.size or type(encoding).draw is not Encoding.draw:
            return _for_network(encoding.with_price(), network) if words.guess_only else encoding
    raise InputError(
        f"encoding must be one of {', '.join(encoding_names(network))}, or a subclass of Encoding "
        f"that has decode, and names or draw, not a {type(choice).__name__}"
    )


def _for_network(encoding: Encoding, network: Network) -> Encoding:
    bound = copy(encoding)
    vars(bound).update(network=network)  # it may be a frozen dataclass
    return bound


def rebuild_encoding(name: str, arguments: Values, own: Encoding) -> Encoding | None:
    """The encoding that a file names: `own` if that is it, else one of ours, else None."""
    if (own.name, own.arguments) == (name, arguments):
        return own
    if name not in own.network.encodings:
        return Direct(own.network) if name == Direct.name else None
    try:
        given = {key: value for key, value in arguments.items() if key != PENALISED}
        encoding = own.network.encodings[name](**given)
    except (TypeError, ValueError) as error:
        raise InputError(f"the saved {name} encoding cannot be rebuilt: {error}") from error
    return _for_network(
        encoding.with_price() if arguments.get(PENALISED) else encoding, own.network
    )


def checked_genes(encoding: Encoding, values: Any) -> Any:
    """A copy of `values` as an encoding's genes, or an error if they do not fit."""
    if not encoding.size:
        return values.tolist() if isinstance(values, np.ndarray) else deepcopy(values)
    genes = np.array(values, np.float32 if isinstance(encoding, Direct) else np.float64)
    if genes.shape != (encoding.size,):
        raise InputError(
            f"the {encoding.name} encoding needs genes of shape ({encoding.size},), "
            f"not {genes.shape}"
        )
    return genes


def decoded(encoding: Encoding, genes: Any) -> Any:
    """The weights for genes, checked and as float32, for reading only."""
    weights = encoding.decode(deepcopy(genes))
    if hasattr(weights, "places"):  # packed by the network
        return weights
    if np.shape(weights) != (encoding.network.size,):
        raise InputError(
            f"{encoding.name}.decode must return weights of shape ({encoding.network.size},), "
            f"not {np.shape(weights)}"
        )
    return np.ascontiguousarray(weights, np.float32)
