"""Playing games with one model, or with many."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.feedback import colours_of, luck_of
from deap_wordle.game.words import Vocabulary, clean_words, name_some
from deap_wordle.policy.games import Games, Outcome, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.typing import Ints

#: A word or, with several boards, a word for each.
Answer = str | Sequence[str]

#: The games played so far, so that a loop can count those of a user's `evaluate`.
games_played = ContextVar("games_played", default=0)

_lock = threading.Lock()
_limits: list[Any] = []  # one for each user of `one_thread`


def play_games(
    model: Model,
    answers: Sequence[Answer],
    openers: Sequence[str] | None = None,
    *,
    hard: bool = False,
    seed: int = 0,
) -> Ints:
    """The guesses that each game took, and one more than the turns for a loss: shape (games,).

    The model must know the answers. With several boards, each game has a tuple of them. `openers`
    holds one forced first guess for each game, which need not be a real word and counts as guess
    1. `hard` masks what hard mode forbids. `seed` and a game's answers decide a random marking.
    """
    return _play_words(model, answers, openers, hard, seed).turns


def play_game(
    model: Model, answer: Answer, opener: str | None = None, *, hard: bool = False, seed: int = 0
) -> list[tuple[str, Any]]:
    """One game's rows, as pairs of a guess and its colours.

    With several boards, a row has a tuple of colours, with None for a board solved earlier.
    """
    outcome = _play_words(model, [answer], None if opener is None else [opener], hard, seed)
    rows: list[tuple[str, Any]] = []
    hidden = clean_words([answer] if isinstance(answer, str) else answer, model.rules)
    for guess, codes in zip(outcome.guesses[0, : outcome.turns[0]], outcome.codes[0], strict=False):
        shown = tuple(
            None if word in dict(rows) else colours_of(code, model.rules.length)
            for word, code in zip(hidden, codes.ravel(), strict=True)
        )
        rows.append((outcome.vocabulary.words[guess], shown if len(shown) > 1 else shown[0]))
    return rows


def _play_words(
    model: Model, answers: Sequence[Any], openers: Sequence[str] | None, hard: bool, seed: int
) -> Outcome:
    check_number("seed", seed, 0)
    rules = model.rules
    playable = model.vocabulary
    if rules.boards == 1:
        numbers = known_numbers(model, answers)
    else:
        numbers = np.empty((len(answers), rules.boards), np.intp)
        for row, some in zip(numbers, answers, strict=True):
            found = known_numbers(model, [some] if isinstance(some, str) else some)
            if not len(found) == len(set(found)) == rules.boards:
                raise InputError(
                    f"{rules.game} needs a tuple of {rules.boards} different answers a game"
                )
            row[:] = found
    games = fresh_games(numbers)._replace(luck=luck_of(playable, numbers, seed))
    if openers is not None:
        openers = clean_words(openers, rules)
        if len(openers) != len(numbers):
            raise InputError(f"{len(numbers)} answers need as many openers, not {len(openers)}")
        playable = playable.with_guesses(openers, rules)
        games = games._replace(openers=playable.numbers(openers)[:, None])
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
    outcomes = []
    for (vocabulary, _), alike in groupby(models, lambda one: (one.vocabulary, one.network.key)):
        outcomes += _play_alike(list(alike), games, vocabulary, hard)
    return outcomes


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
    models = [model.view() for model in models]  # so that genes are decoded once
    for model in models:
        model.check_shapes()
    games_played.set(games_played.get() + len(models) * len(games.answers))
    with one_thread():
        return models[0].network.play(models, games, playable, hard)


@cache
def blas_libraries() -> Any:
    """The libraries that compute matrix products, as threadpoolctl found them."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Pin BLAS to one thread, since a product's last bits depend on the number of threads.

    The limit is process-wide, so the last user to leave lifts it.
    """
    with _lock:
        _limits.append(None if _limits else blas_libraries().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            if limit := _limits.pop():
                limit.restore_original_limits()
