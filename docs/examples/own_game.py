"""A game of your own, learned by a network that is never told its rules.

python own_game.py [WORDS [SEED]]
"""

import sys

import numpy as np

import deap_wordle as dw


def jotto(guesses, answers, rng):  # letters (games, length), as places in the alphabet
    """A yellow for each letter that the words share. It tells neither which letters, nor where."""
    counts = [(words[:, :, None] == np.arange(26)).sum(1) for words in (guesses, answers)]
    shared = np.minimum(*counts).sum(1, keepdims=True)
    return np.where(np.arange(guesses.shape[1]) < shared, 1, 2)  # 0 green, 1 yellow, 2 grey


RULES = dw.Rules(marking=jotto, turns=12)
POPULATION, GENERATIONS = 64, 100

if __name__ == "__main__":
    words = dw.read_words(sys.argv[1]) if sys.argv[1:] else dw.bundled_words()
    seed = int(sys.argv[2]) if sys.argv[2:] else 1
    toolbox = dw.make_toolbox(words, preset="attention", rules=RULES, seed=seed)
    dw.ea_curriculum(
        toolbox.population(n=POPULATION),
        toolbox,
        GENERATIONS,
        strategy=dw.make_search("es", toolbox, POPULATION, GENERATIONS),
        curriculum=dw.Replay(30, dw.Schedule(every=10)),
        recorder=dw.Recorder(f"runs/jotto-{seed}"),
        verbose=False,
    )
    # The file names the marking, and holds no code.
    champion = dw.load_model(f"runs/jotto-{seed}/champion.npz", marking=jotto)
    card = dw.evaluate_model(champion)
    own, forced = card.own_opener.win_rate, card.random_opener.win_rate
    print(f"{card.game} wins: {own:.1%}, random opener {forced:.1%}")
    print(dw.play_game(champion, words[0]))
