import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import deap_wordle as dw
from deap_wordle.game.feedback import colours_of
from deap_wordle.policy.games import deal_games, fresh_games, opened_games
from deap_wordle.policy.play import one_thread, play
from deap_wordle.policy.trees import grow_trees
from tests import reference
from tests.game import plain

CYRILLIC = "".join(map(chr, range(0x430, 0x450)))
ALPHABETS = "ab", "0-9", "a-zß", "a-z0-5" + CYRILLIC


@given(
    st.integers(3, 12),
    st.sampled_from(ALPHABETS),
    st.integers(3, 20),
    st.sampled_from(["wordle", "wordle", "fibble", "counts", plain.no_yellows]),
    st.sampled_from([1, 1, 3]),
    st.integers(0, 99),
)
def test_any_game_goes_as_it_does_for_a_plain_player(
    length, alphabet, turns, marking, boards, seed
):
    rng, rules = np.random.default_rng(seed), dw.Rules(length, alphabet, turns, marking, boards)
    model = plain.player(plain.random_words(rules, rng, 12), rules, rng.integers(-9, 10, 7))
    words, hard, credit = model.words, rules.is_wordle and seed % 2 == 0, 0
    games = deal_games(opened_games(model.answers, len(words), rng), model.vocabulary, rng)
    outcome = play(model, games, hard=hard)
    for game, numbers in enumerate(games.answers.reshape(len(words), -1)):
        answers, taken = [words[number] for number in numbers], 0
        unsolved = {answer: [] for answer in answers}
        while unsolved and taken < turns:
            forced = not taken and games.openers[game, 0] >= 0
            guess = words[games.openers[game, 0]]
            guess = guess if forced else plain.next_guess(model, list(unsolved.values()), hard)
            assert words[outcome.guesses[game, taken]] == guess
            for answer, code in zip(answers, outcome.codes[game, taken].ravel(), strict=True):
                shown = colours_of(code, length)
                if answer in unsolved:
                    assert shown in plain.colourings(guess, answer, rules)
                    unsolved[answer].append((guess, shown))
                    true = reference.feedback(guess, answer)
                    credit += true.count("-") + true.count("Y") / 2
                else:
                    assert shown == "G" * length
            unsolved.pop(guess, None)
            assert outcome.solved[game, taken].ravel().tolist() == [
                a not in unsolved for a in answers
            ]
            taken += 1
        assert outcome.turns[game] == (turns + 1 if unsolved else taken)
    assert outcome.colour_credit == pytest.approx(1 - credit / (outcome.codes.size * length))

    answer = answers if boards > 1 else answers[0]
    rows = dw.play_game(model, answer, hard=hard)
    assert len(rows) == min(dw.play_games(model, [answer], hard=hard)[0], turns)
    if marking != "fibble" or boards == 1:  # else a last row that is all green is ambiguous
        for turn, (guess, _) in enumerate(rows):
            assert dw.rank_guesses(model, rows[:turn], hard=hard)[0].word == guess
    if boards == 1:
        some = [rows[:turn] for turn in (len(rows) - 1, 0)]
        assert np.array_equal(dw.board_latents(model, some), [plain.latent(model, b) for b in some])


@pytest.mark.parametrize("marking", ["fibble", plain.foggy])
def test_every_model_meets_the_same_luck_in_any_batch(some_words, marking):
    rules, rng = dw.Rules(marking=marking, boards=2), np.random.default_rng(0)
    models = [plain.player(some_words[:20], rules, rng.integers(-9, 10, 7)) for _ in range(2)]
    games = deal_games(opened_games(np.arange(20), 20, rng), models[0].vocabulary, rng)
    first, second = dw.play_population(models, games)
    assert np.array_equal(first.codes[:, 0], second.codes[:, 0])
    assert np.array_equal(play(models[0], games.take([7, 3])).codes, first.codes[[7, 3]])
    other = play(models[0], games._replace(luck=games.luck + 1))
    assert (other.codes[:, 0] != first.codes[:, 0]).any()
    boards = [dw.play_game(models[0], some_words[:2], seed=seed) for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


def test_a_lie_that_is_all_green_solves_nothing():
    model = plain.player(["crane", "crate"], dw.Rules.named("fibble"))
    games = [dw.play_game(model, "crate", "crane", seed=seed) for seed in range(40)]
    assert [("crane", "GGGGG"), ("crate", "GGGGG")] in games


@pytest.mark.parametrize("boards", [1, 2])
def test_trees_that_grow_together_or_in_parts_play_alike(some_words, boards):
    words = plain.player(some_words[:9], dw.Rules(boards=boards)).vocabulary
    games = deal_games(fresh_games(np.arange(9)), words, np.random.default_rng(0))

    def choose(level):  # each model goes through the list from another word
        return np.arange(3).repeat(np.diff(level.starts)) + level.turn

    last = games.answers.reshape(9, -1)
    for at_once in 4, 27:
        for start, outcome in enumerate(grow_trees(choose, 3, games, words, False, at_once)):
            needed = np.where(last < start, 7, last - start + 1).max(1)
            assert outcome.turns.tolist() == needed.clip(max=7).tolist()


def test_tied_words_are_picked_alike_alone_and_in_a_batch(some_words):
    model = plain.player(some_words, dw.Rules(), [1.1, 0.7, -2.3, 3.1, -2.9, -0.3, 0.1])
    outcome = play(model, fresh_games(model.answers))
    for answer, guesses in list(zip(some_words, outcome.guesses, strict=True))[::4]:
        rows = dw.play_game(model, answer)
        assert [guess for guess, _ in rows] == [some_words[i] for i in guesses if i >= 0]


def test_an_opener_may_be_a_word_that_the_model_lacks(trained_genome):
    answer = trained_genome.words[5]
    board = dw.play_game(trained_genome, answer.upper(), "SALET")
    guesses, _ = reference.play(trained_genome, answer, ["salet"])
    assert board == [(guess, reference.feedback(guess, answer)) for guess in guesses]
    assert dw.play_games(trained_genome, [answer], ["salet"]).tolist() == [len(board)]


@pytest.mark.parametrize("game", ["wordle", "dordle", "fibble"])
def test_no_answers_give_no_games(some_words, game):
    assert dw.play_games(plain.player(some_words, dw.Rules.named(game)), []).shape == (0,)


def test_what_cannot_be_played_is_refused():
    words = ["crane", "moist", "slate"]
    one, two, counts = (
        plain.player(words, dw.Rules.named(g)) for g in ("wordle", "dordle", "counts")
    )
    for call, cause in [
        (lambda: dw.play_games(one, ["qajaq"]), "does not know qajaq.*teach"),
        (lambda: dw.play_games(one, words, ["crane"]), "as many openers"),
        (lambda: dw.play_games(two, words), "dordle needs a tuple of 2 different answers"),
        (lambda: dw.play_game(two, ["crane", "CRANE"]), "2 different answers"),
        (lambda: play(two, fresh_games(np.arange(2))), "deal_games adds boards"),
        (lambda: dw.play_games(counts, words, hard=True), "counts has no hard mode"),
        (lambda: dw.evaluate_model(two, hard=True), "dordle has no hard mode"),
        (lambda: dw.rank_guesses(counts, hard=True), "counts has no hard mode"),
    ]:
        with pytest.raises(dw.InputError, match=cause):
            call()


def most_threads():
    return max(pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"])


def test_the_last_to_leave_lifts_the_limit():
    with threadpool_limits(2):
        with one_thread():
            with one_thread():
                assert most_threads() == 1
            assert most_threads() == 1
        assert most_threads() == 2
