"""The attention network, written plainly from its definition, to hold the fast code to."""

from collections import Counter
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


def own_values(model):
    """Each word's counts, and its tail's highest value at each position."""
    found = []
    for word, tail in zip(model.words, model.tails, strict=True):
        counts = [(letter, word[:p].count(letter)) for p, letter in enumerate(word)]
        letters = (model.rules.alphabet[i] for i in tail.reshape(len(word), -1).argmax(1))
        found.append([*counts, *enumerate(letters)])
    return found


def row_layer(w, guess, colours, own):
    counts = np.zeros((3, 3))
    tiles = sorted((COLOURS.index(colour), p) for p, colour in enumerate(colours))
    for before, (colour, p) in enumerate(tiles):
        copy = sum(guess[q] == guess[p] for _, q in tiles[:before])
        counts[colour] += 1, (p, guess[p]) in own, (guess[p], copy) in own
    counts[2, 0] /= 2
    sums = w["row"] @ [*counts.ravel(), *counts[:, 1:].sum(0)]
    scales = np.exp(w["evidence"] + w["gain"][1]) / (0.1 + 10 * (w["row"] ** 2).mean(1))
    return rounded(min(2 - scales @ sums**2, 0), 16)


def evidence(model, board):
    w, values, scores = model.layers, embeddings(model), np.zeros(len(model.words))
    gain = 24 * max(1 + w["gain"][0] / 4, 0)
    for guess, colours in board:
        scores += [row_layer(w, guess, colours, own) for own in own_values(model)]
        for p, letter in enumerate(guess):
            same = [q for q in range(len(guess)) if guess[q] == letter]
            count = sum(w["letter"][COLOURS.index(colours[q])] for q in same)
            count += w["letter"][3] * sum((q > p) - (q < p) for q in same)
            scores += rounded(gain * count, 16) * values[letter, same.index(p)]
            scores += rounded(gain * w["tile"][COLOURS.index(colours[p])], 16) * values[p, letter]
    return scores


class Attended:
    """One board's attention, and what the second pass makes of it."""

    def __init__(self, model, board):
        self.model, self.values, self.own = model, embeddings(model), own_values(model)
        first = evidence(model, board)
        first[[word in model.guess_only for word in model.words]] = -np.inf
        self.attention = np.where(first > first.max() - 6, np.exp(first - first.max()), 0)
        self.total, left = self.attention.sum(), model.rules.turns - len(board)
        self.context = np.array([1, np.log(self.total) / 2 - 1, 2 / self.total - 1, 5 / left - 2])

    def mean(self, x):
        return x @ self.attention / self.total

    def covariance(self, one, other):
        x, y = self.values[one], self.values[other]
        return self.mean((x - self.mean(x)) * (y - self.mean(y))) * (self.model.network.moments > 1)

    def scores(self):
        w = self.model.layers
        trust = np.exp(np.clip(w["trust"] @ self.context + 1, -30, 30)) / self.total
        scores = self.attention * (rounded(trust) + 1 / 1024)
        for key, value in self.values.items():
            head = int(isinstance(key[0], int))
            letter, variance = (key[head], 0), 4 * self.covariance(key, key)
            inputs = [self.mean(value), variance, variance**0.5]
            inputs += [self.mean(self.values[letter]), 4 * self.covariance(letter, letter)]
            units = np.maximum(w["hidden"][head] @ inputs / 2, 0)
            latent = w["output"][head] @ [*inputs, *units] * (1 - 1 / self.total)
            scores += rounded(np.clip(latent, -256, 256)) * value
        return scores

    def split(self, guess):
        w, held, length = self.model.layers, np.flatnonzero(self.attention), self.model.rules.length
        which, count = Counter(), Counter()
        for word in held[:: int(np.ceil(np.sqrt(len(held) / 48)))]:
            shared = tuple(value in self.own[word] for value in self.own[guess])
            which[shared] += self.attention[word]
            count[sum(shared[:length]), sum(shared[length:])] += self.attention[word]
        sums = sum(m**0.25 for m in which.values()), sum(m**0.5 for m in count.values())
        return rounded(np.exp(w["gain"][2] / 2) * (w["split"] * [12, 36]) @ np.log(sums))

    def overlap(self, guess):
        gain = 0
        for pair in combinations(self.own[guess], 2):
            weights = self.model.layers["overlap"][sum(isinstance(key[0], int) for key in pair)]
            gain += 16 * weights @ self.context[:2] * self.covariance(*pair) ** 2
        return rounded(gain) * (np.count_nonzero(self.attention) <= 32)


def scores(model, *boards):
    """The scores of all words after a game's unsolved boards, with minus infinity if played."""
    played = np.isin(model.words, [guess for guess, _ in boards[0]])
    if not model.network.moments:
        return np.where(played, -np.inf, sum(evidence(model, board) for board in boards))
    attended = [Attended(model, board) for board in boards]
    total = np.where(played, -np.inf, sum(one.scores() for one in attended))
    best = np.argsort(-total, kind="stable")
    for one in attended if model.network.moments > 2 else ():
        for gain, shortlist in (one.split, best[:12]), (one.overlap, best[:8]):
            gains = np.array([gain(guess) for guess in shortlist])
            total[shortlist] += gains - gains.min()
    return total
