"""Markings as a user would write them, and any game played plainly, one row at a time."""

import numpy as np

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from tests import reference
from tests.own_networks import Tiles


def no_yellows(guesses, answers, rng):
    return np.where(guesses == answers, 0, 2)


def foggy(guesses, answers, rng):
    return np.where(rng.random(guesses.shape) < 0.3, 1, no_yellows(guesses, answers, rng))


def colourings(guess, answer, rules):
    """All the colours that a guess could get."""
    true, marking = reference.feedback(guess, answer), str(rules.marking)
    if guess == answer or marking == "wordle":
        return [true]
    if marking == "fibble":
        lies = [(i, lie) for i in range(len(true)) for lie in "GY-" if lie != true[i]]
        return [true[:i] + lie + true[i + 1 :] for i, lie in lies]
    counted = "".join(sorted(true, key="GY-".index))
    return [{"counts": counted, "no_yellows": true.replace("Y", "-")}[marking]]


def random_words(rules, rng, count=25):
    letters = [*rules.alphabet[:2], *rules.alphabet[-4:]]  # few, so that they repeat
    return sorted({"".join(rng.choice(letters, rules.length)) for _ in range(count)})


class Summed(Tiles):
    several_boards = True


def player(words, rules, weights=(2, 2, -4, 6, -5, -1, 0)):
    """A model of `Summed`. With whole weights, its sums are exact."""
    words = Vocabulary.of(words, rules=rules)
    network = Summed().for_words(words)
    return dw.Model(weights, network.spelled_tails(words), words, network=network)


def latent(model, board):
    """That of `Tiles`."""
    rules, weights = model.rules, model.weights.astype(float)
    letters = np.full(len(rules.alphabet), weights[6])
    positions = np.zeros((rules.length, len(rules.alphabet)))
    for guess, colours in board:
        for position, (letter, colour) in enumerate(zip(guess, colours, strict=True)):
            letters[rules.alphabet.index(letter)] += weights["GY-".index(colour)]
            positions[position, rules.alphabet.index(letter)] += weights[3 + "GY-".index(colour)]
    return np.concatenate([letters, positions.ravel()])


def next_guess(model, boards, hard):
    """That of `Summed`, given the unsolved boards."""
    counts = [[word.count(letter) or -1 for letter in model.rules.alphabet] for word in model.words]
    scores = np.hstack([counts, model.tails]) @ sum(latent(model, board) for board in boards)
    left = [word for word in model.words if word not in dict(boards[0])]
    left = [word for word in left if not hard or reference.is_legal(word, boards[0])]
    return max(left, key=dict(zip(model.words, scores, strict=True)).get)
