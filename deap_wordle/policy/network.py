"""What a network is, and finding the one that a caller or a file names.

A model is a network with weights, and a tail for each of its words.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache, partial
from inspect import signature
from pkgutil import resolve_name
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from deap_wordle.errors import InputError, check_choice, check_number
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Shared, Vocabulary
from deap_wordle.policy.games import Boards, Games, Outcome
from deap_wordle.policy.trees import choose_by_scores, grow_trees
from deap_wordle.typing import Flags, Floats, Rng, Values

if TYPE_CHECKING:
    from deap_wordle.policy.model import Model

    settable_property = cached_property
else:

    class settable_property:
        """A property that a subclass's `__init__` may also set as a plain attribute."""

        def __init__(self, method):
            self._method = method
            self.__doc__ = method.__doc__

        def __get__(self, network, owner=None):
            return self if network is None else self._method(network)


#: Our networks' classes. They lie in a package above this one, and are imported on first use.
NETWORKS = {
    "published": "deap_wordle.networks.published.network:Published",
    "attention": "deap_wordle.networks.attention.network:Attention",
    "attention-no-covariance": "deap_wordle.networks.attention.network:WithoutCovariance",
    "attention-no-variance": "deap_wordle.networks.attention.network:WithoutVariance",
    "attention-one-pass": "deap_wordle.networks.attention.network:OnePass",
}
SKETCH = 256  # values in a sketch of the weights


class Network(Shared):
    """Turns weights and boards into latents, and scores the words' embeddings.

    A subclass gives `size` and `latents`, and the rest is optional. A word's embedding is its
    letter counts and then its tail. `make_toolbox` gives a copy of the network its `rules` and
    `statistics`. After that it never changes: individuals share it, and workers keep it.
    """

    #: The number of weights. As a property, it may depend on `rules`. It is None if they are no
    #: array, but a value such as a `gp.PrimitiveTree`: then give `draw`, `to_plain`, `from_plain`.
    size: int | None
    rules: Rules
    #: What `measure` found in the word list.
    statistics: Values
    #: About how far a weight may move in one step of our searches.
    scale: float = 1.0
    #: Whether a tail's last value is set to 1 for a guess-only word, and to 0 for an answer.
    flags_guess_only: bool = False
    #: Whether it can play games of several boards. `scores` then gets each unsolved board as a
    #: row, with `boards.games` to say which belong together, and a game's rows are added up.
    several_boards: bool = False
    #: What is designed and what evolves, as reports say it.
    prior: str = "Designed: the network's layout, and the first words' tails. Evolved: its weights."
    #: Its own encodings, by name. Every network also has `direct`.
    encodings: Mapping[str, type] = MappingProxyType({})
    #: False only for the stand-in that reads a model file whose class was not supplied.
    can_play: bool = True

    def latents(self, weights: Floats, boards: Boards) -> Floats:
        """The latents (boards, latent_size) for weights (size,)."""
        raise NotImplementedError

    def scores(self, weights: Floats, boards: Boards, embeddings: Floats, played: Flags) -> Floats:
        """Each word's score (boards, words): by default, its dot product with the latent.

        The words `played` (boards, words) are masked afterwards, whatever they score.
        """
        # Summed in float32, tied words would part by last bits that depend on the batch's shape.
        products = checked_latents(self, weights, boards).astype(np.float64) @ embeddings
        return products.astype(np.float32)

    def embeddings(self, model: "Model") -> Floats:
        """Each word's letter counts and then its tail: shape (alphabet + tail_size, words)."""
        counts = letter_counts(model.vocabulary, model.traits.absent_letter)
        return np.vstack([counts, model.read_tails().T])

    @settable_property
    def tail_size(self) -> int:
        """The values in a tail: by default, one for each letter at each position."""
        return self.rules.length * len(self.rules.alphabet) + self.flags_guess_only

    @settable_property
    def latent_size(self) -> int:
        """The values in a latent, of which the last stand for the tail. `embeddings` must agree."""
        return len(self.rules.alphabet) + self.tail_size

    def spelled_tails(self, words: Vocabulary) -> Floats:
        """New tails (words, tail_size) that spell the words: a 1 for each letter at its position.

        In a shorter tail, those values wrap around and add up.
        """
        tiles = words.letters + len(self.rules.alphabet) * np.arange(self.rules.length)
        tails = np.zeros((len(words), self.tail_size), np.float32)
        for values in tiles.T % (self.tail_size - self.flags_guess_only):
            tails[np.arange(len(words)), values] += 1
        return tails

    def draw(self, rng: Rng) -> Any:
        """A founder's weights (size,): by default, standard normal."""
        return rng.standard_normal(self.size)

    @settable_property
    def names(self) -> Sequence[str]:
        """One readable name for each weight."""
        return tuple(f"weight_{number}" for number in range(self.size or 0))

    def to_plain(self, weights: Any) -> Any:
        """Weights that are no array, as JSON values for model files and checkpoints."""
        raise NotImplementedError

    def from_plain(self, value: Any) -> Any:
        """The inverse of `to_plain`. The value comes from a file, so never `eval` it."""
        raise NotImplementedError

    def measure(self, words: Vocabulary) -> Values:
        """Arrays that describe the whole list, of shapes that depend only on the rules."""
        return {}

    def check_rules(self, rules: Rules) -> None:
        """Raise an `InputError` if the network cannot play by these rules."""

    @settable_property
    def name(self) -> str:
        """What model files and run folders call it: by default, its class's name."""
        path = f"{type(self).__module__}:{type(self).__qualname__}"
        return next((name for name, ours in NETWORKS.items() if ours == path), type(self).__name__)

    @settable_property
    def arguments(self) -> Values:
        """JSON values that rebuild it. By default, `__init__`'s, read from its attributes."""
        try:
            values = {name: getattr(self, name) for name in signature(type(self)).parameters}
            return dict(json.loads(json.dumps(values, default=np.generic.item)))
        except (AttributeError, TypeError) as error:
            raise InputError(
                f"the network {self.name} must keep each argument, a JSON value, in an attribute "
                f"of the same name, or else define `arguments` ({error})"
            ) from error

    def play(
        self, models: Sequence["Model"], games: Games, playable: Vocabulary, hard: bool
    ) -> list[Outcome]:
        """Each model's outcome. They know the same words, and `playable` adds any that are forced.

        A faster version must give each model, to the bit, the scores that it gets alone.
        """
        outcomes = []
        for model in models:
            score = partial(self.scores, model.read_weights())
            choose = partial(choose_by_scores, score, model.embeddings(), model.vocabulary)
            outcomes += grow_trees(choose, 1, games, playable, hard)
        return outcomes

    def layers(self, weights: Floats) -> Values:
        """Views of the weights (size,), by name."""
        return {"weights": weights}

    def arrays(self, weights: Floats) -> dict[str, Floats]:
        """Views of all the weights (size,), under the names that a model file gives them."""
        return {"weights": weights}

    def pack(self, weights: Floats) -> Any:
        """The same bits in the form that is quickest to send, and that `np.asarray` undoes."""
        return weights

    def sketch(self, weights: Floats) -> Floats:
        """At most 256 values that keep the distances between weights: a count sketch.

        Weights that are no array all have the same sketch, unless you give your own.
        """
        if self.size is None:
            return np.zeros(1, np.float32)
        if self.size <= SKETCH:
            return weights.copy()
        rows = np.pad(weights, (0, -self.size % SKETCH))
        return np.einsum("ij,ij->j", rows.reshape(-1, SKETCH), sketch_signs(self.size))  # type: ignore[no-any-return]

    def with_penalty(self, encoding: Any) -> Any:
        """What an encoding becomes for a list with guess-only words: by default, itself."""
        return encoding

    def for_words(self, words: Vocabulary) -> Self:
        """A copy with the rules and the statistics of a whole word list."""
        return self.bound(words.rules, self.bound(words.rules, {}).measure(words))

    def bound(self, rules: Rules, statistics: Values) -> Self:
        """A copy with these rules and statistics."""
        self.check_rules(rules)
        if rules.boards > 1 and not self.several_boards:
            raise InputError(
                f"the network {self.name} plays one board, and {rules.game} has {rules.boards}: "
                "use the preset attention, or a network of your own that sets several_boards = True"
            )
        network = copy(self)
        vars(network).update(rules=rules, statistics=statistics)
        return network

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for two networks that play alike."""
        statistics = ((name, array.tobytes()) for name, array in sorted(self.statistics.items()))
        return self.name, json.dumps(self.arguments, sort_keys=True), self.rules, *statistics

    @cached_property
    def shared_tails(self) -> Callable[[Vocabulary], Floats]:
        """`spelled_tails` with any flags, read-only and cached, for a population to share."""

        def tails_of(words: Vocabulary) -> Floats:
            tails = np.array(self.spelled_tails(words), np.float32)
            if self.flags_guess_only:
                tails[:, -1] = ~words.is_answer
            tails.flags.writeable = False
            return tails

        return lru_cache(maxsize=4)(tails_of)

    def genome_bytes(self, words: int) -> int:
        """The memory that the weights and so many words' tails take."""
        return 4 * ((self.size or 0) + words * self.tail_size)

    def __getstate__(self) -> Values:
        # What was cached for one list's rules must not reach a copy for another.
        cached = {k for k in vars(self) if isinstance(getattr(type(self), k, 0), cached_property)}
        return {name: value for name, value in vars(self).items() if name not in cached}

    def __repr__(self) -> str:
        return f"<{self.name} network>"


def checked_latents(network: Network, weights: Any, boards: Boards) -> Floats:
    """A network's latents as float32, or an error if their shape is wrong."""
    latents = np.asarray(network.latents(weights, boards), np.float32)
    if latents.shape != (shape := (len(boards), network.latent_size)):
        raise InputError(
            f"{network.name}.latents must return shape {shape}, which is (boards, alphabet + "
            f"tail_size), not {latents.shape}"
        )
    return latents


@lru_cache(maxsize=4)
def letter_counts(vocabulary: Vocabulary, absent_letter: float) -> Floats:
    """The fixed part of the embeddings: shape (alphabet, words)."""
    counts = vocabulary.counts.T
    return np.ascontiguousarray(np.where(counts > 0, counts, absent_letter), np.float32)


@cache
def sketch_signs(size: int) -> Floats:
    """The sign of each of `size` weights in a sketch, padded: shape (rows, 256)."""
    signs = np.random.default_rng(0).choice([-1, 1], (-(-size // SKETCH), SKETCH))
    return signs.astype(np.float32)


NetworkChoice = str | Network | type[Network]


@lru_cache(maxsize=8)
def default_network(rules: Rules = STANDARD) -> Network:
    """The published network, or an error if it cannot play by these rules."""
    return new_network("published").bound(rules, {})


def new_network(choice: NetworkChoice, arguments: Values | None = None) -> Network:
    """A network from one of our names, a subclass of `Network` or an instance."""
    if isinstance(choice, str):
        check_choice("network", choice, NETWORKS)
        choice = resolve_name(NETWORKS[choice])
    if isinstance(choice, type) and issubclass(choice, Network):
        try:
            return choice(**arguments or {})
        except TypeError as error:
            raise InputError(f"cannot make the network {choice.__name__}: {error}") from error
    if not isinstance(choice, Network):
        raise InputError(
            f"network must be one of {', '.join(NETWORKS)}, or a subclass of Network, "
            f"not {choice!r:.80}"
        )
    return choice


def choose_network(choice: NetworkChoice, words: Vocabulary) -> Network:
    """The same for a whole word list, checked."""
    network = new_network(choice).for_words(words)
    kind = type(network)
    if kind.latents is Network.latents or not hasattr(network, "size"):
        raise InputError(f"the network {network.name} needs a size, and latents(weights, boards)")
    if network.size is not None:
        check_number(f"{network.name}.size", network.size, 1)
    elif kind.to_plain is Network.to_plain or kind.from_plain is Network.from_plain:
        raise InputError(f"{network.name}.size is None, so it needs to_plain and from_plain")
    least = 1 + network.flags_guess_only
    check_number(f"{network.name}.tail_size", network.tail_size, least)
    return default_network(words.rules) if network.key[0] == "published" else network


class AbsentNetwork(Network):
    """Stands in for a class that was not supplied, so that a model file's contents can be read."""

    can_play = False
    several_boards = True

    def __init__(self, path: object, name: str, arguments: Any, size: Any, tail_size: int) -> None:
        self._path, self.name, self.arguments = path, name, arguments
        self.size = size
        self.tail_size = tail_size

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        """Say how to load the model so that it plays."""
        raise InputError(
            f"{self._path}: its network, {self.name!r}, is not one of deap-wordle's: load it in "
            "Python with its class, as in load_model(path, network=YourNetwork)"
        )

    latents = spelled_tails = refuse

    def to_plain(self, weights: Any) -> Any:
        return weights

    from_plain = to_plain  # type: ignore[assignment]
