import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from tests.engines import PicklingMap


def evolve(words, search, ngen=4, out=None, engine=None, **settings):
    toolbox = dw.make_toolbox(
        words, preset="attention", seed=1, games=8, start_words=30, **settings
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


@pytest.mark.parametrize("search", ["grid", "es", "cma", "random"])
def test_a_run_resumed_on_workers_is_the_unbroken_one(four_letters, search, tmp_path):
    words = four_letters[:40]
    settings = {"guesses": four_letters[40:60], "hard": search in ("grid", "cma")}
    unbroken = evolve(words, search, **settings)
    evolve(words, search, 2, tmp_path / "run", **settings)
    resumed = evolve(words, search, 4, tmp_path / "run", PicklingMap(), **settings)
    assert resumed == unbroken
    assert [one.fitness.values for one in resumed] == [one.fitness.values for one in unbroken]
    assert len(resumed[0].guess_only) == 20
    run = dw.load_run(tmp_path / "run")
    assert run.champion.network.name == "attention"
    assert run.individuals.parent.notna().any() == (search == "grid")


def test_training_discovers_the_colours_and_probing(tmp_path):
    words = [a + b for a in "bcdfhmpstw" for b in ("all", "ill", "ump", "ash")]
    words += ["bcdf", "hmps", "twbc", "dfhm", "pstw"]  # only these test several first letters
    (tmp_path / "words.txt").write_text("\n".join(words))
    flags = ["--words", tmp_path / "words.txt", "--out", tmp_path / "run", "--turns", 5]
    flags += ["--generations", 80, "--population", 32, "--games", 40]
    assert not main(["train", "--preset", "attention", *map(str, flags)])
    run = dw.load_run(tmp_path / "run")
    assert run.champion.rules == dw.Rules(4, turns=5)
    card = dw.evaluate_model(run.champion, baselines=True)
    wins = np.mean(dw.play_games(run.champion, words) <= 5)
    assert wins > card.baselines["consistent"]["own_opener"].win_rate + 0.1
