"""Runs, models and studies that the first two releases made. Never write these samples again.

Each run is saved at generation 3 (`batches-script` at 2), with a shard still to come. Each `killed`
had 6 to do, and its tables reach 4.
"""

import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.operators.encoding import Direct, decoded, rebuild_encoding
from deap_wordle.workflows.train import resume
from tests.runs.ways import command, contents, table
from tests.samples import imported, scripts

SAMPLES = Path(__file__).parent
DIGEST = "6cae435c9c1e1b3a985764b05fd8fb5db6d7489942b7194264439f4fcf4e5e2b"
# The size of each generation.
RUNS = {
    "format-1/run": [2] * 4,
    "format-1/tuned": [4] * 4,
    "format-1/classic": [2] * 4,
    "format-1/killed": [2] * 5,
    "format-1/tuned-script": [3] * 4,
    "format-1/classic-script": [2] * 4,
    "format-2/grid": [4] * 4,
    "format-2/es": [4] * 4,
    "format-2/es-plain": [4] * 4,
    "format-2/cma": [4] * 4,
    "format-2/from": [2] * 4,
    "format-2/symmetric": [4] * 4,
    "format-2/killed": [4] * 5,
    "format-2/stock-script": [3] * 4,
    "format-2/plain_cma-script": [8, 17, 17, 17],
    "format-2/batches-script": [8, 8, 16],
    "format-2/plus-script": [4] * 4,
}


@pytest.fixture
def copy(tmp_path):
    return lambda name: shutil.copytree(SAMPLES / name, tmp_path / name)


@pytest.fixture
def no_page(monkeypatch):
    monkeypatch.setattr("deap_wordle.studies.page.write_study_page", lambda study: None)


def go_on(run, generations):
    if run.name.endswith("-script"):
        return getattr(scripts, run.name.removesuffix("-script"))(run, generations)
    resume(run, generations=generations)
    return None


def digest(model):
    arrays = model.weights, model.tails
    return sha256(b"".join(np.asarray(one, "<f4").tobytes() for one in arrays)).hexdigest()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_whole_and_goes_on(copy, capsys, name):
    run, sizes = copy(name), RUNS[name]
    old, before = dw.load_run(run), contents(run)
    assert old.scores.groupby("generation").size().tolist() == sizes
    assert old.generations["evaluations"].tolist() == np.cumsum(sizes).tolist()
    assert len(old.individuals) == len(table(run, "individuals")) and old.scores["selected"].all()
    assert old.shards["word"].tolist() == list(old.champion.words)
    assert (old.finished, old.rules) == (run.name not in ("killed", "run"), dw.Rules())
    if old.finished:
        go_on(run, len(sizes) - 1)
        assert {name: contents(run)[name] for name in before} == before
    go_on(run, 6)
    assert "began under an earlier release" in capsys.readouterr().err
    new, kept = dw.load_run(run), sum(sizes[:4])
    assert table(run, "scores")[:kept] == table(SAMPLES / name, "scores")[:kept]
    assert (new.finished, len(new.generations), new.label) == (True, 7, old.label)
    assert new.shards["word"].tolist() == list(new.champion.words)
    assert len(new.champion.words) == new.settings["words"]


@pytest.mark.parametrize("name", ["classic", "classic-script"])
def test_a_run_of_the_first_classic_goes_on_under_todays_and_says_so(copy, capsys, name):
    old = dw.load_run(run := copy(f"format-1/{name}"))
    assert (old.preset, old.generations["games"].iloc[-1]) == ("classic-1", 3 * (20 + 20 + 25 + 25))
    go_on(run, 4)
    assert "began under the preset classic-1, and goes on under classic" in capsys.readouterr().err
    go_on(run, 5)
    assert "classic-1" not in capsys.readouterr().err
    assert (dw.load_run(run).preset, dw.load_run(run).design) == ("classic", None)


def test_a_changed_setting_of_an_older_run_is_refused(copy):
    toolbox = scripts.small_toolbox(4, weights=(1, -1))
    with pytest.raises(dw.InputError, match="seed was 3 and is now 4"):
        scripts.record(toolbox.population(n=4), toolbox, copy("format-2/plus-script"), 4)


@pytest.mark.parametrize("name", ["format-1/tuned", "format-2/es", "format-2/symmetric"])
def test_the_checkpoint_holds_the_champion(copy, name):
    old = dw.load_run(SAMPLES / name).champion
    ((run := copy(name)) / "champion.npz").unlink()
    go_on(run, 3)
    new = dw.load_run(run).champion
    assert new.vocabulary == old.vocabulary
    np.testing.assert_allclose(new.tails, old.tails, atol=1e-5)
    np.testing.assert_allclose(new.weights, old.weights, atol=1e-4)


def test_a_first_release_run_has_a_page_and_a_tree(copy, tmp_path, unrendered):
    assert command("report", run := copy("format-1/run")) == 0
    assert "</html>" in (run / "report.html").read_text(encoding="utf-8")
    assert command("export", run, "--tree", "--out", tmp_path / "tree.csv") == 0
    assert [row["id"] for row in table(tmp_path, "tree")] == ["0", "1", "2", "4", "7"]


def test_a_script_gets_back_its_attributes_chapters_and_hall_of_fame(copy):
    population, logbook, best = go_on(copy("format-1/tuned-script"), 4)
    mutations = logbook.chapters["mutations"].select("max")
    most = max(getattr(one, "mutations", 0) for one in population)
    assert (mutations[:2], mutations[4:]) == ([0, 1], [most]) and most > 1
    assert logbook.chapters["fitness"].select("max") == logbook.select("fitness_max")
    assert logbook.select("games") == [48 * n for n in range(1, 6)] and len(best) == 1


def test_a_statistic_stays_apart_from_our_column():
    rows = dw.load_run(SAMPLES / "format-2/stock-script").generations
    np.testing.assert_allclose(rows["stats.diversity"], rows["fitness_max"] - rows["fitness_min"])


def test_the_first_model_has_its_bits():
    model = dw.load_model(SAMPLES / "format-1/model.npz")
    assert (len(model.words), model.words[:2], digest(model)) == (15, ("flour", "bloat"), DIGEST)
    assert (model.traits.injection, model.traits.hints) == ("median", "anagrams")


@pytest.mark.parametrize(
    ("name", "turns", "guess_only"),
    [
        ("format-1/taught", "23133342222233255", set()),
        ("format-1/polished", "231333422222332", set()),
        ("format-2/guess-only", "22323434322343122234", {"aahed", "zymic"}),
    ],
)
def test_a_model_plays_as_before_learns_and_evolves(name, turns, guess_only):
    model = dw.load_model(SAMPLES / f"{name}.npz")
    answers = scripts.WORDS if guess_only else model.words
    assert "".join(map(str, dw.play_games(model, answers))) == turns
    taught = dw.teach(model, ["awake"])
    assert (taught.words, taught.guess_only) == ((*model.words, "awake"), guess_only)
    toolbox = dw.make_toolbox(scripts.WORDS, games=16)
    founders = [toolbox.from_model(model) for _ in range(4)]
    population, _ = dw.ea_curriculum(founders, toolbox, 2, verbose=False)
    assert any(not np.array_equal(one.weights, model.weights) for one in population)
    assert {one.traits.gradients for one in population} == {name.endswith("polished")}


@pytest.mark.parametrize("name", ["format-2/es", "format-2/symmetric", "format-3/symmetric"])
def test_saved_genes_still_decode_to_the_saved_weights(name):
    # A checkpoint may hold genes alone, so an encoding's meaning is part of the format.
    model = dw.load_run(SAMPLES / name).champion
    encoding = rebuild_encoding(*model.genotype[:2], Direct(model.network))
    assert np.allclose(
        np.asarray(decoded(encoding, model.genotype.genes)), model.weights, atol=1e-4
    )


def test_the_study_opens_and_takes_a_new_seed(copy, no_page):
    folder, rates = copy("format-2/study"), [0.6, 1.0, 0.85, 1.0]
    assert dw.load_study(folder).results["random_opener_win_rate"].tolist() == rates
    results = scripts.study(folder, 3).results
    assert results["seed"].tolist() == [1, 2, 3] * 2
    assert results["random_opener_win_rate"].iloc[[0, 1, 3, 4]].tolist() == rates
    old = contents(SAMPLES / "format-2/study/bold/seed-1")
    assert {name: contents(folder / "bold" / "seed-1")[name] for name in old} == old


def test_a_study_that_reaches_our_functions_and_a_model_takes_a_seed(copy, no_page):
    assert imported.study(copy("format-2/imported"), 2).results["seed"].tolist() == [1, 2]
