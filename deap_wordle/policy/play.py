"""Playing games with one model, or with many."""

from collections.abc import Sequence
from itertools import groupby

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import colours_of
from deap_wordle.game.words import Ints, Vocabulary, clean_words, name_some
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import UNPLAYED, Games, Outcome, fresh_games
from deap_wordle.policy.model import Model


def play_games(
    model: Model,
    answers: Sequence[str],
    openers: Sequence[str] | None = None,
    *,
    hard: bool = False,
) -> Ints:
    """The guesses that each answer took, and one more than the turns for a loss: shape (answers,).

    The model must know the answers. `openers` holds one forced first guess for each answer,
    which need not be a real word and counts as guess 1. `hard` masks what hard mode forbids.
    """
    return _play_words(model, answers, openers, hard).turns


def play_game(
    model: Model, answer: str, opener: str | None = None, *, hard: bool = False
) -> list[tuple[str, str]]:
    """One game's board, as pairs of a guess and its colours."""
    outcome = _play_words(model, [answer], None if opener is None else [opener], hard)
    rows = zip(outcome.guesses[0], outcome.codes[0], strict=True)
    assert outcome.vocabulary is not None
    words, length = outcome.vocabulary.words, model.rules.length
    return [(words[guess], colours_of(code, length)) for guess, code in rows if guess != UNPLAYED]


def _play_words(
    model: Model, answers: Sequence[str], openers: Sequence[str] | None, hard: bool
) -> Outcome:
    games, playable = fresh_games(known_numbers(model, answers)), model.vocabulary
    if openers is not None:
        openers = clean_words(openers, model.rules)
        if len(openers) != len(games.answers):
            raise InputError(
                f"{len(games.answers)} answers need as many openers, not {len(openers)}"
            )
        if foreign := playable.lacks(openers):
            playable = Vocabulary("".join([*playable.words, *foreign]), model.rules)
        games = Games(games.answers, playable.numbers(openers)[:, None])
    return _play_alike([model], games, playable, hard)[0]


def known_numbers(model: Model, words: Sequence[str]) -> Ints:
    """Where each word stands in the model's words, or an error that names the unknown ones."""
    words = clean_words(words, model.rules)
    if unknown := model.vocabulary.lacks(words):
        raise InputError(f"the model does not know {name_some(unknown)}: add words with teach")
    return model.vocabulary.numbers(words)


def play(model: Model, games: Games, *, hard: bool = False) -> Outcome:
    """Play a batch. In hard mode, the model picks in place of a forced guess that is illegal."""
    return _play_alike([model], games, model.vocabulary, hard)[0]


def play_population(models: Sequence[Model], games: Games, *, hard: bool = False) -> list[Outcome]:
    """Each model's outcome on the same games: exactly what it gets alone, but sooner.

    `games` counts words by their place in each model's `words`.
    """
    return [
        outcome
        for (vocabulary, _), alike in groupby(models, lambda one: (one.vocabulary, one.network.key))
        for outcome in _play_alike(list(alike), games, vocabulary, hard)
    ]


def _play_alike(
    models: Sequence[Model], games: Games, playable: Vocabulary, hard: bool
) -> list[Outcome]:
    rules = playable.rules
    rules.check_hard(hard)
    if games.answers.shape[1:] != (rules.boards,) * (rules.boards > 1):
        raise InputError(
            f"a game of {rules.game} has {rules.boards} answer(s), and these games' answers have "
            f"shape {games.answers.shape}: deal_games adds boards"
        )
    for model in models:
        model.check_shapes()
    with one_thread():
        return models[0].network.play(models, games, playable, hard)
