"""A user's own curriculum, through the loop."""

from collections import Counter

import numpy as np
import pytest

import deap_wordle as dw
from tests.engines import PicklingMap


def run(words, curriculum, ngen=4, n=4, setup=None, engine=map, guesses=None, **options):
    toolbox = dw.make_toolbox(
        words[:40], seed=1, games=12, start_words=10, guesses=guesses, injection="median"
    )
    toolbox.register("map", engine)
    if setup:
        setup(toolbox)
    founders = toolbox.population(n=n)
    return dw.ea_curriculum(
        founders, toolbox, ngen, verbose=False, curriculum=curriculum, **options
    )


class FromTheEnd(dw.Curriculum):
    def __init__(self):
        self.seen, self.weighed = [], []

    def shard(self, progress):
        self.seen.append((progress, len(progress.logbook)))
        last = progress.waiting[::-1][:3]
        return [last[0].upper(), *last, progress.known[0]] if progress.generation % 2 else []

    def weights(self, progress):
        self.weighed.append(progress)


def test_it_chooses_the_words_and_sees_the_run(some_words):
    curriculum, fittest = FromTheEnd(), []
    population, logbook = run(
        some_words,
        curriculum,
        guesses=some_words[100:110],
        callback=lambda g: fittest.append(max(g.population, key=lambda one: one.fitness).copy()),
    )
    first = curriculum.seen[0][0]
    assert (len(first.known), len(first.waiting), first.ngen) == (10, 40, 4)
    assert logbook.select("vocabulary") == [10, 13, 13, 16, 16]
    assert population[0].words == first.known + first.waiting[::-1][:6]
    assert population[0].guess_only == set(some_words[100:110]) & set(population[0].words)
    assert [(seen.generation, rows) for seen, rows in curriculum.seen] == [
        (g, g) for g in (1, 2, 3, 4)
    ]
    assert [seen.best for seen, _ in curriculum.seen] == fittest[:-1]
    assert [len(seen.known) for seen in curriculum.weighed] == [13, 13, 16, 16]
    for seen in curriculum.weighed:
        assert list(seen.losses) == [word for word in seen.known if word in some_words[:40]]


def test_losses_match_a_plain_count(some_words):
    curriculum, games, expected, wanted = FromTheEnd(), [], {}, []

    def evaluate(one):
        turns = dw.play_generation(one).turns
        games.extend(
            zip(
                (one.words[i] for i in dw.play_generation(one).games.answers),
                turns > 6,
                strict=True,
            )
        )
        return (-turns.mean(),)

    def count(_):
        for word in {word for word, _ in games}:
            share = np.mean([lost for other, lost in games if other == word])
            expected[word] = (expected.get(word, share) + share) / 2
        wanted.append(dict(expected))
        games.clear()

    run(some_words, curriculum, setup=lambda tb: tb.register("evaluate", evaluate), callback=count)
    assert any(0 < share < 1 for share in wanted[-2].values())
    for seen, shares in zip(curriculum.weighed, wanted, strict=False):
        assert seen.losses == pytest.approx({word: shares.get(word, 0) for word in seen.answers})


@pytest.mark.parametrize("form", [list, dict])
@pytest.mark.parametrize("games", [None, dw.three_games_per_word])
def test_answers_come_as_often_as_their_weights_say(some_words, games, form):
    class Two(dw.Curriculum):
        def weights(self, progress):
            weights = dict.fromkeys(progress.answers, 0) | dict(
                zip(progress.answers[3:], (2, 1), strict=False)
            )
            return weights if form is dict else list(weights.values())

    drawn = []

    def setup(toolbox):
        toolbox.register(
            "evaluate", lambda one: drawn.append(dw.play_generation(one).games) or (0,)
        )
        if games:
            toolbox.register("games", games)

    run(some_words, Two(), ngen=1, setup=setup)
    (founders, *_, weighted), third = drawn, len(drawn[0].answers) // 3
    assert len(set(founders.answers)) == 10
    assert Counter(weighted.answers.tolist()) == {3: 2 * third, 4: third}
    assert not (weighted.openers == weighted.answers[:, None]).any()
    assert ((weighted.openers == -1) == (founders.openers == -1)).all()


class Late(dw.Schedule):
    def words_at(self, generation, known, win_rate):
        return known if generation < 4 else super().words_at(generation, known, win_rate)


def test_a_subclass_of_schedule_holds_on_resume(some_words, tmp_path):
    for ngen in 1, 5:
        recorder, late = dw.Recorder(tmp_path, notify=str), Late(shards={2: 20, 3: 40})
        _, logbook = run(some_words, None, ngen, schedule=late, recorder=recorder)
    assert logbook.select("vocabulary") == [10, 10, 10, 10, 20, 40]


def test_one_schedule_serves_many_runs_and_extending_moves_no_shard(some_words, tmp_path):
    schedule, sizes = dw.Schedule(), []
    for ngen, folder in (2, "short"), (7, "long"), (7, "short"):
        recorder = dw.Recorder(tmp_path / folder, notify=str)
        sizes.append(run(some_words, schedule, ngen, recorder=recorder)[1].select("vocabulary"))
    assert sizes == [[10, 20, 40], [10, 10, 20, 20, 40, 40, 40, 40], [10, 20, *[40] * 6]]


def test_replay_plays_lost_answers_more_and_keeps_the_shards(some_words):
    class Watched(dw.Replay):
        def weights(self, progress):
            weights = super().weights(progress)
            assert list(weights) == [
                1 + self.strength * share for share in progress.losses.values()
            ]
            lost.append({i for i, share in enumerate(progress.losses.values()) if share})
            return weights

    def setup(toolbox):
        toolbox.register(
            "evaluate", lambda one: drawn.append(dw.play_generation(one).games) or (0,)
        )

    lost, drawn = [], []
    _, logbook = run(some_words, Watched(1e9, {1: 30, 3: 40}), setup=setup)
    assert logbook.select("vocabulary") == [10, 30, 30, 40, 40]
    assert set(drawn[-1].answers) <= lost[-1] and 0 < len(lost[-1]) < 30
    assert run(some_words, dw.Replay(0)) == run(some_words, None) != run(some_words, dw.Replay(9))
    assert run(some_words, dw.Replay(9), engine=PicklingMap()) == run(some_words, dw.Replay(9))


@pytest.mark.parametrize(
    ("method", "value", "cause"),
    [
        ("shard", ["qajaq"], "lacks qajaq"),
        ("shard", "crane", "not the text"),
        ("shard", 100, "words of progress.waiting"),
        ("weights", [1] * 9, "each of the 10"),
        ("weights", [0] * 10, "not all 0"),
        ("weights", [-1] + [1] * 9, "at least 0"),
        ("weights", [np.nan] + [1] * 9, "finite"),
        ("weights", {"crane": 1}, "each of the 10"),
        ("weights", "often", "must return None"),
    ],
)
def test_a_faulty_curriculum_is_named(some_words, method, value, cause):
    faulty = type("Faulty", (dw.Curriculum,), {method: lambda self, progress: value})
    with pytest.raises(dw.InputError, match=rf"Faulty\.{method}.*generation 1") as error:
        run(some_words, faulty())
    assert cause in str(error.value)


def test_what_is_no_curriculum_is_refused(some_words):
    with pytest.raises(dw.InputError, match="an instance of Curriculum"):
        run(some_words, dw.Curriculum)
    with pytest.raises(dw.InputError, match="not both"):
        run(some_words, dw.Replay(1), schedule={1: 20})
    with pytest.raises(dw.InputError, match="strength"):
        dw.Replay(-1)
