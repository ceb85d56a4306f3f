"""Finding the network that a caller or a file names."""

from functools import lru_cache
from numbers import Integral
from pkgutil import resolve_name
from typing import Any, NoReturn

from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.network import NETWORKS, Network

NetworkChoice = str | Network | type[Network]


@lru_cache(maxsize=8)
def default_network(rules: Rules = STANDARD) -> Network:
    """The published network, or an error if it cannot play by these rules."""
    return new_network("published").bound(rules, {})


def new_network(choice: NetworkChoice, arguments: dict[str, Any] | None = None) -> Network:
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
    if type(network).latents is Network.latents or not hasattr(network, "size"):
        raise InputError(f"the network {network.name} needs a size, and latents(weights, boards)")
    sizes = {"size": 1, "tail_size": 1 + network.flags_guess_only}
    if network.size is None:
        del sizes["size"]
        if any(
            getattr(type(network), k) is getattr(Network, k) for k in ("to_plain", "from_plain")
        ):
            raise InputError(f"{network.name}.size is None, so it needs to_plain and from_plain")
    for name, least in sizes.items():
        if not isinstance(value := getattr(network, name), Integral) or int(value) < least:
            raise InputError(
                f"{network.name}.{name} must be a whole number from {least}: {value!r}"
            )
    return default_network(words.rules) if network.key[0] == "published" else network


class AbsentNetwork(Network):
    """Stands in for a class that was not supplied, so that a model file's contents can be read."""

    can_play, several_boards = False, True
    name, size, tail_size = "", 0, 0
    arguments: Any = None

    def __init__(self, path: object, name: str, arguments: Any, size: Any, tail_size: int) -> None:
        self._path, self.name, self.arguments = path, name, arguments
        self.size, self.tail_size = size, tail_size

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        """Say how to load the model so that it plays."""
        raise InputError(
            f"{self._path}: its network, {self.name!r}, is not one of deap-wordle's: load it in "
            "Python with its class, as in load_model(path, network=YourNetwork)"
        )

    latents = spelled_tails = refuse

    def to_plain(self, weights: Any) -> Any:
        return weights

    from_plain = to_plain
