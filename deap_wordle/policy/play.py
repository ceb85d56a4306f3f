"""Playing games with one model, or with many."""

from collections.abc import Sequence
from itertools import groupby

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import colours_of
from deap_wordle.game.words import Ints, Vocabulary, clean_words, name_some
from deap_wordle.policy.games import UNPLAYED, Games, Outcome, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.trees import play_trees


def play_games(
    model: Model,
    answers: Sequence[str],
    openers: Sequence[str] | None = None,
    *,
    hard: bool = False,
) -> Ints:
    """The guesses that each answer took, 7 for a loss: shape (answers,).

    The model must know the answers. `openers` holds one forced first guess for each answer,
    which may be any five letters and counts as guess 1. `hard` masks what hard mode forbids.
    """
    return _play_words(model, answers, openers, hard)[0].turns


def play_game(
    model: Model, answer: str, opener: str | None = None, *, hard: bool = False
) -> list[tuple[str, str]]:
    """One game's grid, as pairs of a guess and its colours."""
    outcome, playable = _play_words(model, [answer], None if opener is None else [opener], hard)
    rows = zip(outcome.guesses[0], outcome.codes[0], strict=True)
    return [(playable.words[guess], colours_of(code)) for guess, code in rows if guess != UNPLAYED]


def _play_words(
    model: Model, answers: Sequence[str], openers: Sequence[str] | None, hard: bool
) -> tuple[Outcome, Vocabulary]:
    games, playable = fresh_games(known_numbers(model, answers)), model.vocabulary
    if openers is not None:
        openers = clean_words(openers)
        if len(openers) != len(games.answers):
            raise InputError(
                f"{len(games.answers)} answers need as many openers, not {len(openers)}"
            )
        if foreign := playable.lacks(openers):
            playable = Vocabulary("".join([*playable.words, *foreign]))
        games = Games(games.answers, playable.numbers(openers)[:, None])
    return play_trees([model], games, playable, hard)[0], playable


def known_numbers(model: Model, words: Sequence[str]) -> Ints:
    """Where each word stands in the model's words, or an error that names the unknown ones."""
    words = clean_words(words)
    if unknown := model.vocabulary.lacks(words):
        raise InputError(f"the model does not know {name_some(unknown)}: add words with teach")
    return model.vocabulary.numbers(words)


def play(model: Model, games: Games, *, hard: bool = False) -> Outcome:
    """Play a batch. In hard mode, the model picks in place of a forced guess that is illegal."""
    return play_trees([model], games, model.vocabulary, hard)[0]


def play_population(models: Sequence[Model], games: Games, *, hard: bool = False) -> list[Outcome]:
    """Each model's outcome on the same games: exactly what it gets alone, but sooner.

    `games` counts words by their place in each model's `words`.
    """
    return [
        outcome
        for vocabulary, alike in groupby(models, lambda model: model.vocabulary)
        for outcome in play_trees(list(alike), games, vocabulary, hard)
    ]
