import pytest

import deap_wordle as dw
from deap_wordle.policy import decisions
from deap_wordle.policy.decisions import decision_tree


def boards_of(model, node, board=()):
    yield board, [model.words[number] for number in node.ranked]
    for colours, child in node.children.items():
        yield from boards_of(model, child, (*board, (model.words[node.ranked[0]], colours)))


@pytest.mark.parametrize("hard", [False, True])
def test_the_tree_holds_each_board_of_each_game_and_its_ranking(trained_genome, monkeypatch, hard):
    monkeypatch.setattr(decisions, "_CELLS", 7000)  # several batches in a level
    model = trained_genome
    found = dict(boards_of(model, decision_tree(model, hard=hard)))
    games = [dw.play_game(model, word, hard=hard) for word in model.words]
    played = {tuple(game[:turn]): game[turn][0] for game in games for turn in range(len(game))}
    assert {board: ranked[0] for board, ranked in found.items()} == played
    for board, ranked in found.items():
        scores = dict(dw.rank_guesses(model, board, top=None, hard=hard))
        best = list(scores.values())[:4]
        assert len(set(ranked)) == len(best)
        assert [scores[word] for word in ranked] == pytest.approx(best, rel=1e-4, abs=1e-4)
