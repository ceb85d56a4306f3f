import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.feedback import colours_of
from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import to_sparse
from tests import reference


def stack_latents(models, letters, codes):
    forward = Forward([to_sparse(model.read_weights()) for model in models])
    parts = (forward.turn_part(turn, letters[turn], codes[turn]) for turn in range(len(letters)))
    return forward, forward.latents(sum(parts, forward.start))


@pytest.mark.parametrize(
    ("preset", "is_exact"), [("tuned", True), ("symmetric", False), ("classic", False)]
)
@pytest.mark.parametrize("guesses", [(), ("qajaq",)])
def test_each_model_of_a_stack_has_its_own_latents(some_words, preset, is_exact, guesses):
    models = dw.make_toolbox(some_words[:20], preset=preset, guesses=guesses).population(n=3)
    rng = np.random.default_rng(0)
    letters, codes = rng.integers(26, size=(5, 3, 7, 5)), rng.integers(243, size=(5, 3, 7))
    forward, latents = stack_latents(models, letters, codes)
    assert forward.is_exact == is_exact
    for number, board in np.ndindex(3, 7):
        model = models[number]
        own = letters[:, number, board], codes[:, number, board]
        rows = [
            (bytes((97 + guess).tolist()).decode(), colours_of(shown))
            for guess, shown in zip(*own, strict=True)
        ]
        expected = reference.latent(model, rows)
        assert latents[:, number, board] == pytest.approx(expected, abs=1e-3, rel=1e-4)
        if is_exact:  # also once a file has dropped the zeros among its values
            assert np.array_equal(
                latents[:, number, board], dw.board_latents(model.copy(), [rows])[0]
            )


def test_no_boards_have_no_latents(any_genome):
    none = dw.Boards(np.zeros((0, 2, 5), int), np.zeros((0, 2), int), any_genome.rules)
    assert any_genome.latents(none).shape == (0, 64)
