import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.game.feedback import colours_of
from tests import reference

either = st.one_of(
    st.just({}), *[st.fixed_dictionaries({k: st.integers(1, 300)}) for k in ("every", "size")]
)


def test_the_default_doubles_at_regular_intervals():
    shards = dw.Schedule().fixed(50, 2315, 100).shards
    assert shards == {10: 95, 20: 180, 30: 340, 40: 645, 50: 1222, 60: 2315}


@settings(max_examples=100)
@given(st.integers(1, 60), st.integers(0, 5000), st.integers(1, 200), either)
def test_any_run_ends_knowing_the_whole_list(start, more, ngen, options):
    schedule, known = dw.Schedule(**options).fixed(start, start + more, ngen), start
    for generation in range(ngen + 1):
        assert known <= (known := schedule.words_at(generation, known, None))
        assert generation > 0 or known == start
    assert known == start + more


def test_a_users_schedule_is_kept_and_clipped_to_the_list():
    assert dw.Schedule(every=20, size=50).fixed(50, 180, 30).shards == {20: 100, 40: 150, 60: 180}
    assert dw.Schedule(shards={9: 500, 2: 40, 5: 70}).fixed(50, 180, 30).shards == {5: 70, 9: 180}
    assert dw.Schedule(shards={}).fixed(50, 180, 30).shards == {}


def test_a_due_shard_waits_for_the_win_rate_and_comes_alone():
    schedule = dw.Schedule(shards={2: 60, 3: 70}, win_rate=0.9)
    cases = (1, 1.0), (5, 0.89), (5, None), (5, 0.9)
    assert [schedule.words_at(at, 50, rate) for at, rate in cases] == [50, 50, 50, 60]


@pytest.mark.parametrize(
    "options",
    [{"every": 0}, {"size": 1.5}, {"win_rate": 90}, {"shards": {0: 60}}, {"shards": {1: 9, 2: 9}},
     {"shards": {1: 60}, "every": 2}, {"shards": [10, 20]}],
)  # fmt: skip
def test_impossible_schedules(options):
    with pytest.raises(dw.InputError):
        dw.Schedule(**options)


def test_the_order_may_be_the_files_or_ones_own(some_words):
    words = some_words[:9]
    assert dw.make_toolbox(words, order="file").words == words
    own = dw.make_toolbox(words, order=[words[4].upper(), words[2]]).words
    assert own == tuple(words[i] for i in (4, 2, 0, 1, 3, 5, 6, 7, 8))
    for order, cause in (["qajaq"], "lacks: qajaq"), ("sorted", "shuffled, file"):
        with pytest.raises(dw.InputError, match=cause):
            dw.make_toolbox(words, order=order)


@pytest.mark.parametrize("preset", ["tuned", "symmetric", "classic"])
def test_shards_bring_both_kinds_and_only_answers_are_tested(some_words, preset):
    answers, tested = some_words[:20], set()
    toolbox = dw.make_toolbox(
        answers, guesses=some_words[:80], preset=preset, start_words=8, hard=True
    )

    def evaluate(one):
        outcome = dw.play_generation(one)
        tested.update(one.words[i] for i in dw.play_generation(one).games.answers)
        assert len(one.guess_only) == 3 * len(one.answers)
        assert one.tails[:, -1] == pytest.approx(
            [float(word not in answers) for word in one.words], abs=0.1
        )
        grid = [
            (one.words[i], colours_of(c))
            for i, c in zip(outcome.guesses[0], outcome.codes[0], strict=True)
            if i >= 0
        ]
        assert all(reference.is_legal(grid[i][0], grid[:i]) for i in range(len(grid)))
        return (outcome.win_rate,)

    toolbox.register("evaluate", evaluate)
    toolbox.register("spread", dw.spread_everywhere)
    population, _ = dw.ea_curriculum(
        toolbox.population(n=3), toolbox, 2, verbose=False, schedule={1: 40, 2: 80}
    )
    assert tested == set(answers)
    assert population[0].guess_only == set(some_words[20:80])


@pytest.mark.parametrize("shared", [0, 1])
def test_the_toolbox_says_which_of_its_words_are_answers(some_words, shared, tmp_path):
    old, new, other = some_words[:8], some_words[8 - shared : 14], some_words[14:17]
    model = dw.make_toolbox(old, guesses=[new[-1], other[0]]).individual()
    toolbox = dw.make_toolbox(new, guesses=old[:4] + other[1:], games=4)
    founders = [toolbox.from_model(model) for _ in range(2)]
    dw.ea_curriculum(founders, toolbox, 2, verbose=False, recorder=dw.Recorder(tmp_path))
    champion = dw.load_run(tmp_path).champion
    assert (set(champion.words), champion.guess_only) == ({*some_words[:17]}, {*old[:4], *other})
