import pytest

import deap_wordle as dw
from tests.engines import PicklingMap


def evolve(words, search, ngen=4, out=None, engine=None, **settings):
    toolbox = dw.make_toolbox(
        words, preset="attention", seed=1, games=6, start_words=30, **settings
    )
    if engine:
        toolbox.register("map", engine)
    population, _ = dw.ea_curriculum(
        toolbox.population(n=6),
        toolbox,
        ngen,
        strategy=dw.make_search(search, toolbox, 6, 4),
        curriculum=dw.Replay(10, {2: 60}),
        recorder=out and dw.Recorder(out),
        verbose=False,
    )
    return population


@pytest.mark.parametrize(
    ("search", "game"), [("grid", "wordle"), ("es", "fibble"), ("random", "dordle")]
)
def test_a_run_resumed_on_workers_is_the_unbroken_one(four_letters, search, game, tmp_path):
    words = four_letters[:40]
    settings = {"guesses": four_letters[40:60], "game": game, "hard": game == "wordle"}
    unbroken = evolve(words, search, **settings)
    evolve(words, search, 2, tmp_path / "run", **settings)
    resumed = evolve(words, search, 4, tmp_path / "run", PicklingMap(), **settings)
    assert resumed == unbroken
    assert [one.fitness.values for one in resumed] == [one.fitness.values for one in unbroken]


def test_evolution_learns_colours_without_places():
    words = dw.bundled_words()[::25]
    toolbox = dw.make_toolbox(words, preset="attention", game="counts", seed=1, games=10)
    strategy, founders = dw.make_search("es", toolbox, 32, 30), toolbox.population(n=32)
    controls = [dw.teach(founder, words) for founder in founders[:8]]
    dw.ea_curriculum(founders, toolbox, 30, strategy=strategy, verbose=False)
    centre = dw.teach(toolbox.from_genes(strategy.centroid), words)
    assert (dw.play_games(centre, words) <= 8).mean() > 0.9
    assert max((dw.play_games(one, words) <= 8).mean() for one in controls) < 0.75
