# ruff: noqa: RUF001
from collections import defaultdict

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.feedback import code_of
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import UNPLAYED, Outcome, fresh_games, opened_games


def outcome_of(words, games):
    """The outcome of games given as pairs of an answer and its guesses."""
    rules = words.rules
    guesses = np.full((len(games), rules.turns), UNPLAYED)
    codes = np.zeros_like(guesses)
    for game, (answer, played) in enumerate(games):
        guesses[game, : len(played)] = words.numbers(played)
        codes[game, : len(played)] = [
            code_of(dw.feedback(guess, answer, rules), rules.length) for guess in played
        ]
    turns = [len(played) if played[-1] == answer else rules.loss for answer, played in games]
    answers = words.numbers([answer for answer, _ in games])
    return Outcome(np.array(turns), guesses, codes, words, fresh_games(answers))


def plain_habits(games, rules, forced=1):
    seen = defaultdict(list)
    for answer, guesses in games:
        board = [(guess, dw.feedback(guess, answer, rules)) for guess in guesses]
        for turn, guess in list(enumerate(guesses))[forced:]:
            rows = board[:turn]
            tiles = [(p, *tile) for row in rows for p, tile in enumerate(zip(*row, strict=True))]
            greens = [(place, letter) for place, letter, colour in tiles if colour == "G"]
            yellows = [(place, letter) for place, letter, colour in tiles if colour == "Y"]
            if greens:
                seen["keeps_greens"].append(all(guess[p] == letter for p, letter in greens))
            if absent := {letter for _, letter, _ in tiles} - set(answer):
                seen["avoids_greys"].append(absent.isdisjoint(guess))
            if yellows:
                seen["reuses_yellows"].append(all(letter in guess for _, letter in yellows))
            if any(letter in guess for _, letter in yellows):
                seen["moves_yellows"].append(all(guess[p] != letter for p, letter in yellows))
            seen["probes"].append(any(dw.feedback(w, guess, rules) != row for w, row in rows))
    return {name: np.mean(shown) for name, shown in seen.items()}


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(3, "0-9", 12),
        Rules(12, "0-9a-zа-ы", 4),
        Rules(4, "a-zñ", 2),
        Rules(3, "0-9a-zа-яա-ֆ"),
    ],
    ids=lambda rules: f"{rules.length}x{len(rules.alphabet)}",
)
def test_habits_agree_with_a_plain_count(rules):
    rng, letters = np.random.default_rng(1), list(rules.alphabet[0] + rules.alphabet[-3:])
    stem = rng.choice(letters, rules.length)
    changed = np.where(
        rng.random((60, rules.length)) < 0.4, rng.choice(letters, (60, rules.length)), stem
    )
    words, games = Vocabulary.of(map("".join, changed), rules=rules), []
    for answer in words.words:
        order = rng.permutation(words.words).tolist()
        games.append((answer, order[: order.index(answer) + 1][: rules.turns]))
    expected = plain_habits(games, rules)
    assert len(expected) == 5 and 0 < expected["probes"] <= 1
    assert dw.behaviour(outcome_of(words, games)) == pytest.approx(expected)


def test_forced_guesses_are_not_the_players(any_genome):
    words = any_genome.words
    games = opened_games(np.arange(40), len(words), np.random.default_rng(0), turns=2)
    (outcome,) = dw.play_population([any_genome], games)
    played = [
        (words[answer], [words[guess] for guess in guesses if guess != UNPLAYED])
        for answer, guesses in zip(games.answers, outcome.guesses, strict=True)
    ]
    assert dw.behaviour(outcome) == pytest.approx(plain_habits(played, Rules(), forced=2))


def test_anything_else_is_refused():
    with pytest.raises(dw.InputError, match="an instance of Outcome"):
        dw.behaviour(np.array([3, 4]))
