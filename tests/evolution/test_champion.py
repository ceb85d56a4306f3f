import copy
from itertools import islice, product

import pytest
from deap import tools

import deap_wordle as dw
from deap_wordle.evolution.champion import playoff
from tests.engines import Keeper


@pytest.mark.parametrize("spread", ["global", "spatial"])
def test_the_halls_members_always_hold_a_current_score(some_words, spread):
    toolbox, hall, scored = (
        dw.make_toolbox(some_words, games=12, spread=spread),
        tools.HallOfFame(3),
        [],
    )

    def evaluate(individual):  # the more words it is tested on, the lower the score
        highest = dw.play_generation(individual).games.answers.max()
        return (-len(scored) - (highest >= 50) / 2,)

    def check(generation):
        assert len(hall) == 3
        assert {len(member.words) for member in hall} == {generation.record["vocabulary"]}
        expected = -generation.number - (generation.number >= 2) / 2
        assert {member.fitness.values[0] for member in hall} == {expected}
        scored.append(generation.number)

    toolbox.register("evaluate", evaluate)
    population = toolbox.population(n=9)
    dw.ea_curriculum(population, toolbox, 3, None, hall, False, schedule={2: 200}, callback=check)
    assert scored == [0, 1, 2, 3]


def test_a_pareto_front_works(some_words):
    toolbox, front = dw.make_toolbox(some_words, weights=(1, -1), games=12), tools.ParetoFront()
    toolbox.register("select", tools.selNSGA2)
    population, _ = dw.ea_curriculum(toolbox.population(n=6), toolbox, 3, None, front, False)
    assert {len(member.words) for member in front} == {200}
    assert not any(one.fitness.dominates(member.fitness) for one in population for member in front)


def test_the_champion_is_chosen_on_all_its_words(trained_genome, dense_genome, some_words):
    lucky = copy.deepcopy(dense_genome)
    lucky.fitness.values = (99,)
    narrow = dw.make_toolbox(some_words, start_words=2).individual()
    narrow.fitness.values = (999,)
    assert dw.choose_champion([narrow, lucky, trained_genome]) is trained_genome
    assert dw.choose_champion([narrow, lucky, trained_genome], finalists=1) is lucky


def each_game(individual):
    return tuple(dw.play_generation(individual).turns)


def test_a_recorded_lexicase_run_has_a_champion(some_words, tmp_path):
    toolbox = dw.make_toolbox(some_words[:30], games=12, weights=(-1,) * 12)
    toolbox.register("evaluate", each_game)
    toolbox.register("select", tools.selLexicase)
    population, _ = dw.ea_curriculum(
        toolbox.population(n=6), toolbox, 2, verbose=False, recorder=dw.Recorder(tmp_path)
    )
    assert dw.load_run(tmp_path).champion in population
    assert dw.choose_champion(population, toolbox=toolbox) is dw.choose_champion(population)


@pytest.mark.parametrize(("words", "games"), [(5000, 10_000), (5001, 4000)])
def test_finalists_play_a_sample_of_a_long_list(words, games):
    listed = ["".join(word) for word in islice(product("abcdef", repeat=5), words)]
    toolbox, played = dw.make_toolbox(listed, start_words="all"), []
    toolbox.register("evaluate", lambda one: played.append(dw.play_generation(one).turns) or (0,))
    dw.choose_champion(toolbox.population(n=1), toolbox=toolbox)
    assert list(map(len, played)) == [games]


@pytest.mark.parametrize(("calls", "extra"), [(1, 0), (3, 0), (1, 40), (0, 0)])
def test_the_playoff_costs_no_more_games_than_the_training(some_words, calls, extra):
    def evaluate(one):
        outcomes = [dw.play_generation(one) for _ in range(calls)]
        played.append(sum(len(outcome.turns) for outcome in outcomes) + extra)
        if extra:
            dw.play_games(one, one.words[:extra])
        return (outcomes[0].classic_score if calls else 0,)

    toolbox, keeper, played = dw.make_toolbox(some_words, games=8), Keeper(), []
    toolbox.register("evaluate", evaluate)
    dw.ea_curriculum(toolbox.population(n=5), toolbox, 2, verbose=False, recorder=keeper)
    training = sum(played)
    played.clear()
    assert playoff(keeper.state, toolbox) in keeper.state.population
    assert training / 3 <= sum(played) <= training
