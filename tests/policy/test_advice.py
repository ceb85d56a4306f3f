import pytest

import deap_wordle as dw
from deap_wordle.policy.advice import fitting_words
from tests import reference


def test_the_top_guess_is_the_one_played(any_genome):
    grid = dw.play_game(any_genome, any_genome.words[17])
    for turn, (guess, _) in enumerate(grid):
        assert dw.rank_guesses(any_genome, grid[:turn])[0].word == guess


def test_scores_are_the_networks_and_played_words_are_left_out(dense_genome):
    grid = [(dense_genome.words[0], "-Y--G"), ("salet", "G----")]
    scores = reference.embeddings(dense_genome) @ reference.latent(dense_genome, grid)
    ranked = dw.rank_guesses(dense_genome, grid, top=None)
    assert dict(ranked) == pytest.approx(
        dict(zip(dense_genome.words[1:], scores[1:], strict=True)), abs=1e-4
    )
    assert ranked == sorted(ranked, key=lambda guess: -guess.score)


def test_fitting_words(trained_genome):
    words, grid = trained_genome.words, [("salet", "-Y---")]
    expected = [word for word in words if reference.feedback("salet", word) == "-Y---"]
    assert fitting_words(trained_genome, grid) == expected != []
    assert fitting_words(trained_genome, []) == list(words)


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ([("crane", "-----")] * 6, "no guess left"),
        (["crane"], "pair"),
        ([("crane", "GG")], "colours"),
    ],
)
def test_impossible_grids(trained_genome, grid, cause):
    with pytest.raises(dw.InputError, match=cause):
        dw.rank_guesses(trained_genome, grid)
