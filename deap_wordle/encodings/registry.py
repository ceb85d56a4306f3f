"""Our encodings, by the names that settings and files use."""

from typing import Any

from deap_wordle.encodings.direct import Direct
from deap_wordle.encodings.encoding import Encoding, Priced
from deap_wordle.encodings.symmetric import Symmetric
from deap_wordle.encodings.tied import Tied
from deap_wordle.errors import InputError, check_choice
from deap_wordle.game.words import Vocabulary

ENCODINGS: dict[str, type[Encoding]] = {
    "tied": Tied,
    "direct": Direct,
    "symmetric": Symmetric,
}


def choose_encoding(choice: str | Encoding | type[Encoding], words: Vocabulary) -> Encoding:
    """The encoding for a word list, given a name, a subclass of `Encoding` or an instance."""
    if isinstance(choice, str):
        check_choice("encoding", choice, ENCODINGS)
        choice = ENCODINGS[choice]
    if isinstance(choice, type) and issubclass(choice, Encoding):
        answers = Vocabulary("".join(words.words[i] for i in words.answers))
        choice = choice.for_words(answers)
    if not isinstance(choice, Encoding) or not getattr(choice, "size", 0):
        raise InputError(
            f"encoding must be one of {', '.join(ENCODINGS)}, or a subclass of Encoding "
            f"that has names and decode, not a {type(choice).__name__}"
        )
    return choice.with_price() if words.guess_only else choice


def rebuild_encoding(name: str, arguments: dict[str, Any], own: Encoding | None) -> Encoding | None:
    """The encoding that a file names: `own` if that is it, else one of ours, else None."""
    if own is not None and (own.name, own.arguments) == (name, arguments):
        return own
    if name not in ENCODINGS:
        return None
    try:
        encoding = ENCODINGS[name](**{k: v for k, v in arguments.items() if k != Priced.FLAG})
    except (TypeError, ValueError) as error:
        raise InputError(f"the saved {name} encoding cannot be rebuilt: {error}") from error
    return encoding.with_price() if arguments.get(Priced.FLAG) else encoding
