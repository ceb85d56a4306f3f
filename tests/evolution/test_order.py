import pytest

import deap_wordle as dw


@pytest.mark.parametrize("shared", [0, 1])
def test_the_toolbox_says_which_of_its_words_are_answers(some_words, shared, tmp_path):
    old, new, other = some_words[:8], some_words[8 - shared : 14], some_words[14:17]
    model = dw.make_toolbox(old, guesses=[new[-1], other[0]]).individual()
    toolbox = dw.make_toolbox(new, guesses=old[:4] + other[1:], games=4)
    founders = [toolbox.from_model(model) for _ in range(2)]
    dw.ea_curriculum(founders, toolbox, 2, verbose=False, recorder=dw.Recorder(tmp_path))
    champion = dw.load_run(tmp_path).champion
    assert (set(champion.words), champion.guess_only) == ({*some_words[:17]}, {*old[:4], *other})
