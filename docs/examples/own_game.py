"""A game of your own, learned by a network that is never told its rules.

python own_game.py [WORDS [SEED]]
"""

import sys

import numpy as np

import deap_wordle as dw


def no_greens(guesses, answers, rng):  # letters (games, length), as places in the alphabet
    """Yellow if the answer has the letter anywhere, and grey if not."""
    found = (guesses[:, :, None] == answers[:, None, :]).any(2)
    return np.where(found, 1, 2)  # 0 green, 1 yellow, 2 grey


RULES = dw.Rules(marking=no_greens, turns=8)
POPULATION, GENERATIONS = 48, 100

if __name__ == "__main__":
    words = dw.read_words(sys.argv[1]) if sys.argv[1:] else dw.bundled_words()
    seed = int(sys.argv[2]) if sys.argv[2:] else 1
    toolbox = dw.make_toolbox(words, preset="attention", rules=RULES, seed=seed)
    dw.ea_curriculum(
        toolbox.population(n=POPULATION),
        toolbox,
        GENERATIONS,
        strategy=dw.make_search("es", toolbox, POPULATION, GENERATIONS),
        curriculum=dw.Replay(10, dw.Schedule(every=12)),
        recorder=dw.Recorder(f"runs/no-greens-{seed}"),
        verbose=False,
    )
    # The file names the marking, and holds no code.
    champion = dw.load_model(f"runs/no-greens-{seed}/champion.npz", marking=no_greens)
    card = dw.evaluate_model(champion)
    own, forced = card.own_opener.win_rate, card.random_opener.win_rate
    print(f"{card.game} wins: {own:.1%}, random opener {forced:.1%}")
    print(dw.play_game(champion, words[0]))
