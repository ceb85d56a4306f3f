"""Adding words to a trained model, by injection alone."""

from collections.abc import Callable, Iterable
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.game.words import clean_words, name_some
from deap_wordle.operators.inject import named_injection
from deap_wordle.policy.files import save_model
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import Scorecard, evaluate_model
from deap_wordle.workflows.paths import check_new_file


def teach(model: Model, words: Iterable[str], *, injection: str | None = None) -> Model:
    """A copy of `model` that also knows `words`, after its own. There is no training.

    Known words are passed over. `injection` is `raw`, `median` or `calibrated`; by default, the
    method and hint grids are those that the model names.
    """
    inject = named_injection(injection or model.traits.injection, model.traits.hints)
    return inject(model.copy(), words)[0]


def teach_and_save(
    model: Model, words: list[str], out: Path, injection: str | None, notify: Callable[[str], None]
) -> dict[str, Scorecard]:
    """Write the taught model to a new file. Returns its scores, by the words they were won on."""
    check_new_file(out)
    if not (words := clean_words(words)):
        raise InputError("name the words to teach, or give --words FILE")
    if known := [word for word in dict.fromkeys(words) if word in model.vocabulary.index]:
        notify(f"Skipped {len(known):,} that the model already knows: {name_some(known)}")
    taught = teach(model, words, injection=injection)
    save_model(taught, out)
    scores = {
        "old words before": evaluate_model(model),
        "old words after": evaluate_model(taught, model.words),
    }
    if new := taught.words[len(model.words) :]:
        scores["new words"] = evaluate_model(taught, new)
    return scores
