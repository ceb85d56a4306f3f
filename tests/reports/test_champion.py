import deap_wordle as dw
from deap_wordle.reports.champion import REPLAYS, Trial


def test_the_rates_are_those_of_evaluate(real):
    card = dw.evaluate_model(real.champion)
    assert list(Trial.of(real.champion).tallies().values()) == [card.own_opener, card.random_opener]


def test_lost_words_and_sample_games():
    model = dw.make_toolbox(dw.bundled_words()[:40], preset="classic").individual()
    turns = dict(zip(model.words, dw.play_games(model, model.words), strict=True))
    trial = Trial.of(model)
    words, losses = zip(*trial.lost_words(40), strict=True)
    assert set(words) >= {word for word, taken in turns.items() if taken == 7}
    assert list(losses) == sorted(losses, reverse=True)
    assert losses[0] == REPLAYS + 2
    games = trial.sample_games()
    assert [game.won for game in games] == [True, True, True, False]
    assert all(len(game.board) == min(turns[game.answer], 6) for game in games)
