"""Write a network, and breed it on four-letter words, with shards and `median` injection."""

import numpy as np

import deap_wordle as dw


class Tiles(dw.Network):
    """A tile's colour makes its letter more or less wanted, at its position and anywhere."""

    @property
    def size(self):
        return 9 + len(self.rules.alphabet)

    def latents(self, weights, boards):
        anywhere, here, elsewhere = weights[:9].reshape(3, 3)  # each by colour
        tiles = boards.tiles  # counts: (boards, colours, positions, letters)
        seen = tiles.max(2, keepdims=True).clip(max=1)
        letters = np.einsum("c,bcpl->bl", anywhere, seen) + 0.1 * weights[9:]
        positions = np.einsum("c,bcpl->bpl", here, tiles)
        positions += np.einsum("c,bcpl->bpl", elsewhere, seen - tiles.clip(max=1))
        # One value for each letter's count, then one for each value of a tail.
        return np.hstack([letters, positions.reshape(len(boards), -1)])


def wins(model):
    card = dw.evaluate_model(model)
    return f"{card.own_opener.win_rate:.0%}, and {card.random_opener.win_rate:.0%} when forced"


words = dw.bundled_words(4)[::5]
toolbox = dw.make_toolbox(
    words, rules=dw.Rules(length=4), network=Tiles, injection="median", games=48, seed=1
)
founders = toolbox.population(n=16)
# For a fair control, each founder is given every word, with the tail that spells it.
control = [dw.teach(founder, words, injection="spelled") for founder in founders]
best_founder = max(control, key=lambda one: np.mean(dw.play_games(one, words) <= 6))

population, logbook = dw.ea_curriculum(founders, toolbox, ngen=20, verbose=False)
dw.save_model(dw.choose_champion(population), "tiles.npz")
champion = dw.load_model("tiles.npz", network=Tiles)  # the file holds no code
print("the best founder wins", wins(best_founder))
print("the champion wins", wins(champion))
