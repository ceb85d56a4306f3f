import random
from contextlib import suppress
from itertools import pairwise

import pytest
from deap import algorithms, tools

import deap_wordle as dw
from tests.engines import Keeper, PicklingMap
from tests.own_genes import BODIES, Votes, list_toolbox, mu_plus_lambda, restless, tree_toolbox
from tests.own_networks import Tiles


def elite_and_children(population, toolbox):
    parents = tools.selNSGA2(population, 3)[::-1]
    return parents + algorithms.varOr(parents, toolbox, 2 + len(population) % 3, 0.5, 0.5)


class MuPlusLambda:
    def __init__(self, toolbox):
        self.toolbox = toolbox

    def generate(self, ind_init):
        return elite_and_children(self.population, self.toolbox)

    def update(self, population):
        self.population = population

    start = update


def records_of(toolbox, n=4, ngen=3, **options):
    keeper = Keeper()
    founders = toolbox.population(n=n)
    dw.ea_curriculum(founders, toolbox, ngen, verbose=False, recorder=keeper, **options)
    return keeper.generations


@pytest.fixture
def toolbox(some_words):
    options = {"games": 6, "start_words": 10, "weights": (1, -1), "injection": "median"}
    return dw.make_toolbox(some_words[:30], **options)


@pytest.mark.parametrize("engine", [map, PicklingMap()])
@pytest.mark.parametrize("as_strategy", [False, True])
def test_survivors_keep_their_ids_in_any_cell(toolbox, as_strategy, engine):
    toolbox.register("vary", elite_and_children)
    toolbox.register("map", engine)
    generations = records_of(toolbox, strategy=MuPlusLambda(toolbox) if as_strategy else None)
    assert list(map(len, generations)) == [4, 6, 5, 7]
    born = 4
    for before, records in pairwise(generations):
        alive = {one.id for one in before}
        assert [one.parents for one in records[:3]] == [None] * 3
        assert len({one.id for one in records[:3]} & alive) == 3
        assert [one.id for one in records[3:]] == list(range(born + 3, born + len(records)))
        assert {one.parents.parent for one in records[3:]} <= {one.id for one in records[:3]}
        assert {one.parents.operator for one in records[3:]} <= {"crossover", "mutation"}
        born += len(records)


def test_copies_changes_in_place_and_strangers_are_births(toolbox):
    def vary(population, toolbox):
        stranger = toolbox.individual()
        stranger.id = 999  # from another run
        return [population[1], population[1], toolbox.mutate(population[2])[0], stranger]

    toolbox.register("vary", vary)
    records = records_of(toolbox, ngen=1)[1]
    assert [(one.id, one.parents and one.parents[:3]) for one in records] == [
        (1, None),
        (5, (1, None, "copy")),
        (6, (2, None, "mutation")),
        (7, (None, None, "other")),
    ]


def test_islands_keep_their_sizes(toolbox):
    toolbox.register("vary", lambda ones, toolbox: ones[1:])
    with pytest.raises(dw.InputError, match="on islands as many as it was given, not 1"):
        records_of(toolbox, islands=2)


def own_loop(toolbox, body, ngen=1, n=4, **options):
    keeper, population = Keeper(), toolbox.population(n=n)
    for generation in dw.iter_generations(population, toolbox, ngen, recorder=keeper, **options):
        body(generation, population, toolbox)
    return keeper.generations, population, generation.logbook


@pytest.mark.parametrize("body", BODIES)
def test_everyone_who_was_evaluated_has_a_row_and_known_parents(toolbox, body):
    evaluated, ours = set(), toolbox.evaluate
    toolbox.register("evaluate", lambda one: evaluated.add(one.id) or ours(one))
    generations, population, logbook = own_loop(toolbox, body, 5)
    births = [one for records in generations for one in records if one.parents]
    assert [one.id for one in births] == sorted(evaluated)
    assert logbook.select("nevals") == list(map(len, generations))
    assert {one.id for one in generations[-1] if one.selected} == {one.id for one in population}
    assert {len(one.words) for one in population} == {30}
    for before, records in pairwise(generations):
        known = {one.id for one in before if one.selected}
        for one in records:
            if one.parents and one.parents.operator != "other":
                assert {*one.parents[:2]} - {None} <= known and one.parents.parent is not None
                assert ("crossover" in one.parents.operator) == (one.parents.mate is not None)
            assert one.parents or one.id in known
            known.add(one.id)


def test_parents_are_found_with_or_without_the_toolbox(toolbox):
    def body(generation, population, toolbox):
        a, b, c, d, e, f, g, h = (toolbox.clone(population[i]) for i in (0, 1, 2, 2, 3, 3, 1, 0))
        tools.cxBlend(a, b, 0.5)
        tools.mutGaussian(b, 0, 1, 1)
        toolbox.mate(c, d)
        dw.mutate_genes(e)
        f.layers["head"].bias[0] += 1
        toolbox.register("mutate", lambda one: (one,))  # a later registration is followed too
        generation.evaluate([a, b, c, e, f, *toolbox.mutate(g), h])

    assert [one.parents for one in own_loop(toolbox, body)[0][1][:7]] == [
        (0, 1, "crossover", "cxBlend"),
        (1, 0, "crossover+mutation", "cxBlend+mutGaussian"),
        (2, None, "copy", "mate_blend"),
        (3, None, "mutation", "mutate_genes"),
        (3, None, "other", ""),
        (1, None, "mutation", "<lambda>"),
        (0, None, "copy", ""),
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda one, toolbox: toolbox.individual(),
        lambda one, toolbox: toolbox.mutate(toolbox.clone(one))[0],
        lambda one, toolbox: one.genes.fill(0) or one,
        lambda one, toolbox: one.tails.fill(0) or one,
        lambda one, toolbox: one.fitness.delValues() or one,
    ],
)
def test_a_body_that_leaves_someone_unscored_is_told_so(toolbox, change):
    def body(generation, population, toolbox):
        generation.evaluate(population)
        population[2] = change(population[2], toolbox)

    with pytest.raises(dw.InputError, match=r"population\[2\] is unscored .* generation 1: pass"):
        own_loop(toolbox, body)


def test_a_survivor_and_the_hall_of_fame_never_keep_a_stale_fitness(toolbox):
    hall, population = tools.HallOfFame(2), toolbox.population(n=4)
    toolbox.register("evaluate", lambda one: (len(one.words), -one.genes[0]))
    seen = []
    for generation in dw.iter_generations(
        population, toolbox, 2, None, hall, curriculum=dw.Schedule(shards={2: 30})
    ):
        seen.append((generation.number, generation.shard, population[0].fitness.values[0]))
        best = toolbox.from_genes([9 * generation.number] * 97)
        generation.evaluate([best])  # and it does not live on
    assert seen == [(1, (), 10), (2, toolbox.words[10:], 10)]
    assert {one.fitness.values[0] for one in [*population, *hall]} == {30}
    assert [one[0] for one in hall] == [18, 9]
    with pytest.raises(dw.InputError, match="only in that generation"):
        generation.evaluate(population)


def test_selection_sees_what_the_last_one_set_on_a_fitness(tmp_path):
    def run(folder, ngen):
        toolbox = dw.make_toolbox(words, games=6, weights=(1, -1))
        population, recorder = toolbox.population(n=4), dw.Recorder(tmp_path / folder, notify=str)
        for generation in dw.iter_generations(
            population, toolbox, ngen, **options, recorder=recorder
        ):
            parents = tools.selTournamentDCD(population, 4) if generation.number > 1 else population
            offspring = algorithms.varAnd(parents, toolbox, 1, 1)
            generation.evaluate(population + offspring)
            population[:] = tools.selNSGA2(population + offspring, 4)
        return population

    words, options = dw.bundled_words()[:60], {"curriculum": dw.Schedule(shards={3: 60})}
    assert run("broken", 2) != run("broken", 4) == run("whole", 4)


@pytest.mark.parametrize("leave", ["break", "raise"])
def test_leaving_the_loop_keeps_the_last_whole_generation(some_words, tmp_path, leave):
    def run(folder, stop=None):
        toolbox = dw.make_toolbox(some_words[:60], games=6)
        population, recorder = toolbox.population(n=4), dw.Recorder(tmp_path / folder, notify=str)
        for generation in dw.iter_generations(population, toolbox, 5, recorder=recorder):
            numbers.append(generation.number)
            restless(generation, population, toolbox)
            population[0].genes += generation.number == stop  # which no checkpoint may see
            if generation.number == stop and leave == "break":
                break
            assert generation.number != stop
        return population, generation.logbook, generation.state

    numbers, before = [], random.getstate()
    with suppress(AssertionError):
        run("broken", 3)
    assert random.getstate() == before and dw.random_stream() is not dw.random_stream()
    assert len(dw.load_run(tmp_path / "broken").generations) == 3
    assert run("broken") == run("whole")
    assert numbers[:6] == [1, 2, 3, 3, 4, 5]


@pytest.mark.parametrize("make", [tree_toolbox, list_toolbox])
def test_genes_of_any_kind_are_recorded_and_saved(some_words, tmp_path, make):
    toolbox = make(some_words[:30], games=6, start_words=10)
    generations, population, _ = own_loop(toolbox, mu_plus_lambda, 4)
    genes = {one.id: one.genes for records in generations for one in records if one.parents}
    assert len(set(map(len, genes.values()))) > 1
    for one in population:
        assert toolbox.encoding.from_plain(genes[one.id]) == one.genes
    dw.save_model(population[0], tmp_path / "model.npz")
    back = toolbox.from_model(dw.load_model(tmp_path / "model.npz", network=type(toolbox.network)))
    assert (back, back.genes, str(back)) == (population[0], population[0].genes, str(back.genes))


def test_genes_that_do_not_come_back_from_their_plain_form_are_refused(some_words, tmp_path):
    class Lossy(Votes):
        def to_plain(self, genes):
            return genes[1:]

    toolbox = dw.make_toolbox(some_words[:9], network=Tiles, encoding=Lossy)
    with pytest.raises(dw.InputError, match="must give the same genes back"):
        dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, recorder=dw.Recorder(tmp_path))


@pytest.mark.parametrize("wrong", [[], [[]], "text"])
def test_what_is_no_population_is_named(toolbox, wrong):
    def body(generation, population, toolbox):
        population[:] = wrong

    with pytest.raises(dw.InputError, match=r"is empty|an instance of Genome"):
        own_loop(toolbox, body)


def test_clones_that_live_on_are_unchanged_after_a_shard(toolbox):
    def inject(one, words):
        one.add_words(words, dw.random_stream().random((len(words), 38)))
        return (one,)

    def body(generation, population, toolbox):
        if generation.number == 1:
            generation.evaluate(population[1:2])
            population[:] = [population[1]] * 3

    toolbox.register("inject", inject)
    generations, population, _ = own_loop(toolbox, body, 2, curriculum=dw.Schedule(shards={2: 30}))
    assert [one.parents for one in generations[1]] == [None]
    assert [one.parents and one.parents[:3] for one in generations[2]] == [
        None,
        *[(1, None, "copy")] * 2,
    ]
    assert len(set(map(id, population))) == 3


def test_a_clone_from_before_its_parent_was_scored_is_scored_too(toolbox):
    def body(generation, population, toolbox):
        clone = toolbox.clone(population[0])
        generation.evaluate(population)
        population[1] = clone

    toolbox.register("evaluate", lambda one: (dw.play_generation(one).games.answers.sum(), 0))
    _, population, logbook = own_loop(toolbox, body)
    assert logbook[0]["fitness_min"] != logbook[1]["fitness_min"] == logbook[1]["fitness_max"]
    assert population[1].fitness == population[0].fitness
