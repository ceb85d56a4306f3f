import re
from dataclasses import replace
from html import unescape
from itertools import permutations
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle.cli.main import main
from deap_wordle.reports.champion import Trial
from deap_wordle.reports.figures import draw
from deap_wordle.reports.priors import describe_prior
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.tables import start_tables
from tests.own_networks import Tiles
from tests.reports.conftest import evolve
from tests.reports.pedigrees import FOUNDER, KNOWN, SURVIVES, write_run

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def text(page):
    body = page.read_text(encoding="utf-8").partition("<body>")[2]
    words = " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())
    assert not re.search(r"\bnan\b|<NA>|\bNone\b", words)
    return words


def test_the_page_opens_with_both_win_rates(copy_of_real, real, unrendered):
    folder, style, card = copy_of_real(), dict(plt.rcParams), dw.evaluate_model(real.champion)
    assert dw.write_report(str(folder)) == folder / "report.html"
    assert text(folder / "report.html").startswith(
        f"deap-wordle report copy After 6 generations, the champion wins "
        f"{card.own_opener.win_rate:.1%} of its 60 words with its own opener, and "
        f"{card.random_opener.win_rate:.1%} with a random opener. No gradient of the network was "
        f"used. The tuned preset. {real.prior}"
    )
    assert dict(plt.rcParams) == style
    assert not plt.get_fignums()


def test_gradients_and_an_unfinished_run_are_declared(copy_of_real, real, tmp_path, words_only):
    folder = RunFolder(copy_of_real())
    model = dw.load_model(folder.champion)
    model.traits = replace(model.traits, gradients=True)
    dw.save_model(model, folder.champion)
    folder.write_progress(replace(folder.read_progress(), finished=False))
    page = text(dw.write_report([folder.path]))
    assert "the best so far wins" in page
    assert "trained with gradients" in page
    assert "has not finished" in page
    assert "trained with gradients" in text(
        dw.write_report([folder.path, real], tmp_path / "2.html")
    )


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"ngen": 0, "size": 2, "words": 1, "games": 4}, "No shard has arrived"),
        ({"ngen": 2, "size": 9, "preset": "classic", "words": 24}, "A shard on its way"),
        (
            {"ngen": 2, "size": 3, "weights": (-1.0, 1.0), "games": 8, "words": 20},
            "Lower is better",
        ),
    ],
)
def test_unusual_runs(tmp_path, options, phrase, unrendered):
    evolve(tmp_path / "run", **options)
    assert phrase in text(dw.write_report(tmp_path / "run"))


def test_a_habit_that_the_founders_had_is_not_called_learned(real, tmp_path, words_only):
    tests = real.tests.iloc[[0, -1]].assign(keeps_greens=[0.93, 0.99], avoids_greys=[0.2, 0.95])
    page = text(dw.write_report(replace(real, tests=tests), tmp_path / "page.html"))
    assert "It keeps greens 99% of the time, and began at 93%." in page
    assert "greys 95% of the time, up from 20%, and passed 90% for good by generation 6." in page
    assert "was not learned in this run" in page


def test_the_page_shows_a_game_that_a_probe_saved(copy_of_real, words_only):
    run = dw.load_run(copy_of_real())
    words = [word for word in dw.bundled_words() if word.endswith(("atch", "ound", "ight"))]
    toolbox = dw.make_toolbox([*words, "blimp", "chomp", "crawl", "fumes"], start_words="all")
    vars(run)["champion"] = model = toolbox.individual()
    page, rescue = dw.write_report(run), Trial.of(model).rescue()
    board = dw.play_game(model, rescue.answer)
    probe, rows = board[rescue.turn][0], board[: rescue.turn]
    fitting = [word for word in model.words if all(dw.feedback(g, word) == c for g, c in rows)]
    assert probe not in fitting and board[-1][0] == rescue.answer
    assert f"answers fitted the board: {', '.join(sorted(fitting))}." in text(page)
    assert re.findall(r'probe" [^>]*aria-label="(\w+)', page.read_text("utf-8")) == [probe]


def test_the_page_follows_other_rules_and_a_network_of_ones_own(tmp_path, real, unrendered):
    words = ["".join(letters) for letters in permutations("ßжñ7")]
    rules = dw.Rules(4, "ßжñ7", turns=9)
    toolbox = dw.make_toolbox(words, rules=rules, network=Tiles, start_words=10, games=8)
    recorder, folder = dw.Recorder(tmp_path / "run"), tmp_path / "run"
    dw.ea_curriculum(toolbox.population(n=4), toolbox, 3, verbose=False, recorder=recorder)
    run = dw.load_run(folder, network=Tiles)
    card = dw.evaluate_model(run.champion)
    assert (run.prior, dw.load_run(folder).prior) == (Tiles.prior, "")
    assert sorted(run.shards["word"]) == sorted(words)
    assert run.tests["probes"].between(0, 1).all()
    bars = dw.reports.plot_guesses(run, ax=Figure().subplots()).containers[0]
    assert (len(bars), sum(bars.datavalues)) == (10, pytest.approx(1))

    page = text(dw.write_report(folder, network=Tiles))
    assert f"wins {card.own_opener.win_rate:.1%} of its 24 words" in page
    assert f"The Tiles network. {Tiles.prior}" in page
    assert "ß" in page.partition("Sample games")[2]
    page = text(dw.write_report(folder))
    assert f"wins {run.tests['win_rate'].iloc[-1]:.1%} of the fixed test" in page
    assert "network=Tiles" in page and "Sample games" not in page
    assert "network=Tiles" in text(dw.write_report([folder, real], tmp_path / "both.html"))


def test_a_run_with_nothing_recorded(known, real, tmp_path, unrendered):
    start_tables(folder := RunFolder(known.path), 1)
    folder.progress.unlink()
    assert "has not recorded a generation yet" in text(dw.write_report(known.path))
    assert "known has no champion yet" in text(dw.write_report([known.path, real], tmp_path / "2"))


def test_thousands_of_generations_without_a_win_make_a_small_page(tmp_path):
    cells = [[(FOUNDER, 0)] * 2, [(SURVIVES, 0)] * 2, [((0, None, "a"), 0)] * 2]
    cells += [[((2 * at, None, "a"), 0)] * 2 for at in range(2, 3000)]
    page = dw.write_report(write_run(tmp_path, cells, champion=6000))
    assert "2,999 steps in all" in text(page)
    assert page.stat().st_size < 1_500_000


def test_a_comparison_overwrites_only_a_report(tmp_path, monkeypatch, words_only):
    runs = [write_run(tmp_path / str(seed), KNOWN, seed=seed).path for seed in (1, 2)]
    monkeypatch.chdir(runs[0])
    mine = Path("comparison.html")
    mine.write_text("<html>mine</html>")
    for out in mine, "generations.csv", tmp_path:
        with pytest.raises(dw.InputError, match="exists and is not a report"):
            dw.write_report(runs, out)
    with pytest.raises(dw.InputError, match="there is no folder"):
        dw.write_report(runs, "absent/page.html")
    page = dw.write_report(runs)
    assert (page, mine.read_text()) == (Path("comparison-2.html"), "<html>mine</html>")
    first = page.read_bytes()
    page.write_bytes(first + b"stale")
    assert dw.write_report(runs, page).read_bytes() == first


def test_a_plot_is_the_same_each_time(known):
    assert draw(dw.reports.plot_fitness, known) == draw(dw.reports.plot_fitness, known)


def test_a_search_with_no_pedigree_shows_its_genes(tmp_path, real, unrendered):
    flags = (
        "--preset symmetric --search es --generations 2 --population 4 --games 4 --start-words 9"
    )
    (words := tmp_path / "words.txt").write_text("\n".join(dw.bundled_words()[::100]))
    assert (
        main(["train", "--words", str(words), "--out", str(tmp_path / "es"), *flags.split()]) == 0
    )
    page, run = text(tmp_path / "es" / "report.html"), dw.load_run(tmp_path / "es")
    assert run.prior not in ("", real.prior)
    for phrase in run.prior, "There is no pedigree", "Genes over time", "It keeps greens":
        assert phrase in page
    for phrase in "Founders' lines", "Childless", "came from", "evolution alone":
        assert phrase not in page
    page = text(dw.write_report([run, real], tmp_path / "both.html"))
    for phrase in run.prior, real.prior, "There is no pedigree for es,":
        assert phrase in page


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"inject": "inject_spelled"}, "tails of new words are spelled too"),
        ({"injection": "spelled"}, "tails of new words are spelled too"),
        ({"encoding": "direct"}, "but the direct encoding says"),
        ({"from_model": "start.npz"}, "started from a saved model"),
    ],
)
def test_a_setting_that_changes_the_prior_is_declared(real, settings, phrase):
    assert phrase not in describe_prior(real)
    assert phrase in describe_prior(replace(real, settings=real.settings | settings))


def test_hard_mode_with_guess_only_words(tmp_path, words_only):
    evolve(tmp_path, ngen=1, size=4, games=4, hard=True, guesses=dw.bundled_words()[7::40])
    champion = dw.load_run(tmp_path).champion
    card, page = dw.evaluate_model(champion, hard=True), text(dw.write_report(tmp_path))
    assert (
        f"wins {card.own_opener.win_rate:.1%} of its 60 answers in hard mode with its own opener, "
        f"and {card.random_opener.win_rate:.1%} with a random opener. It may also guess 53 words "
        f"that are never the answer. A player of random legal words wins "
        f"{card.control['own_opener'].win_rate:.1%}"
    ) in page
    trial = Trial.of(champion)
    named = [game.answer for game in trial.sample_games()] + [w for w, _ in trial.lost_words()]
    assert named
    assert not champion.guess_only.intersection(named)
