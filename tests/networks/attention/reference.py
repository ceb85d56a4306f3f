"""The attention network, written plainly from its definition, to hold the fast code to."""

from itertools import combinations

import numpy as np

COLOURS = "GY-"


def rounded(value, steps=1024):
    return np.round(np.multiply(value, steps)) / steps


def embeddings(model):
    """Each word's value for (letter, copies before it) and for (position, letter)."""
    rules = model.rules
    counts = [(letter, k) for k in range(rules.length) for letter in rules.alphabet]
    tiles = [(p, letter) for p in range(rules.length) for letter in rules.alphabet]
    unary = [[word.count(letter) > k for letter, k in counts] for word in model.words]
    return dict(zip(counts + tiles, np.hstack([unary, model.tails]).T.astype(float), strict=True))


def first_scores(model, board):
    w, values, scores = model.layers, embeddings(model), np.zeros(len(model.words))
    for guess, colours in board:
        for p, letter in enumerate(guess):
            same = [q for q in range(len(guess)) if guess[q] == letter]
            count = sum(w["letter"][COLOURS.index(colours[q])] for q in same)
            count += w["letter"][3] * sum((q > p) - (q < p) for q in same)
            scores += rounded(24 * count, 16) * values[letter, same.index(p)]
            scores += rounded(24 * w["tile"][COLOURS.index(colours[p])], 16) * values[p, letter]
    return scores


def scores(model, board):
    """The scores of all words, with minus infinity for those played."""
    w, values, moments = model.layers, embeddings(model), model.network.moments
    played = np.isin(model.words, [guess for guess, _ in board])
    first = first_scores(model, board)
    if not moments:
        return np.where(played, -np.inf, first)
    first[[word in model.guess_only for word in model.words]] = -np.inf
    attention = np.where(first > first.max() - 6, np.exp(first - first.max()), 0)
    total, left = attention.sum(), model.rules.turns - len(board)
    context = np.array([1, np.log(total) / 2 - 1, 2 / total - 1, 5 / left - 2])

    def mean(x):
        return x @ attention / total

    def covariance(one, other):
        x, y = values[one], values[other]
        return mean((x - mean(x)) * (y - mean(y))) if moments > 1 else 0

    trust = np.exp(np.clip(w["trust"] @ context + 1, -30, 30)) / total
    second = attention * (rounded(trust) + 1 / 1024)
    for key, value in values.items():
        head = int(isinstance(key[0], int))
        letter, variance = (key[head], 0), 4 * covariance(key, key)
        inputs = [mean(value), variance, variance**0.5]
        inputs += [mean(values[letter]), 4 * covariance(letter, letter)]
        units = np.maximum(w["hidden"][head] @ inputs / 2, 0)
        latent = w["output"][head] @ [*inputs, *units] * (1 - 1 / total)
        second += rounded(np.clip(latent, -256, 256)) * value
    second[played] = -np.inf
    if moments < 3 or not 2 <= np.count_nonzero(attention) <= 32:
        return second

    shortlist, gains = np.argsort(-second, kind="stable")[:8], []
    for word, tail in ((model.words[i], model.tails[i]) for i in shortlist):
        own = [(letter, word[:p].count(letter)) for p, letter in enumerate(word)]
        own += enumerate(model.rules.alphabet[i] for i in tail.reshape(len(word), -1).argmax(1))
        gain = 0
        for pair in combinations(own, 2):
            tiles = sum(isinstance(key[0], int) for key in pair)
            gain += 16 * w["overlap"][tiles] @ context[:2] * covariance(*pair) ** 2
        gains.append(rounded(gain))
    second[shortlist] += np.subtract(gains, min(gains))
    return second
