"""The game and the network, written plainly from their definition, to hold the fast code to."""

import numpy as np


def feedback(guess, answer):
    colours, spare = ["-"] * len(guess), []
    for i in range(len(guess)):
        if guess[i] == answer[i]:
            colours[i] = "G"
        else:
            spare.append(answer[i])
    for i in range(len(guess)):
        if colours[i] != "G" and guess[i] in spare:
            colours[i] = "Y"
            spare.remove(guess[i])
    return "".join(colours)


def latent(model, grid):
    def layer(name, inputs):
        weight, bias = model.layers[name]
        return inputs @ weight.astype(float) + bias

    trunk = np.zeros(320)
    for turn, (guess, colours) in enumerate(grid):
        inputs = np.zeros(145)
        for p in range(5):
            inputs[29 * p + ord(guess[p]) - ord("a")] = 1
            inputs[29 * p + 26 + "GY-".index(colours[p])] = 1
        hidden = np.maximum(layer("encoder_hidden", inputs), 0)
        trunk[64 * turn : 64 * turn + 64] = layer("encoder_output", hidden)
    first = np.maximum(layer("trunk_first", trunk), 0)
    return layer("head", np.maximum(layer("trunk_second", first), 0))


def embeddings(model):
    absent = model.traits.absent_letter
    counts = [[word.count(chr(97 + i)) or absent for i in range(26)] for word in model.words]
    return np.hstack([counts, model.tails])


def play(model, answer, forced=(), table=None, hard=False):
    """The guesses, and whether any of them was a tie to within float32 rounding."""
    table = embeddings(model) if table is None else table
    grid, close = [], False
    for turn in range(6):
        if turn < len(forced) and (not hard or is_legal(forced[turn], grid)):
            guess = forced[turn]
        else:
            scores = table @ latent(model, grid)
            size = np.abs(scores).max()
            for played, _ in grid:
                if played in model.words:
                    scores[model.words.index(played)] = -np.inf
            if hard:
                scores[[not is_legal(word, grid) for word in model.words]] = -np.inf
            guess = model.words[scores.argmax()]
            close |= np.count_nonzero(scores > scores.max() - 2e-5 * size) > 1
        grid.append((guess, feedback(guess, answer)))
        if guess == answer:
            break
    return [guess for guess, _ in grid], close


def is_legal(word, grid):
    """Whether hard mode allows `word` after `grid`."""
    for guess, colours in grid:
        shown = [letter for letter, colour in zip(guess, colours, strict=True) if colour != "-"]
        if any(colour == "G" and word[i] != guess[i] for i, colour in enumerate(colours)):
            return False
        if any(word.count(letter) < shown.count(letter) for letter in shown):
            return False
    return True
