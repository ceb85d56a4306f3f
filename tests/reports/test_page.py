import re
from dataclasses import replace
from html import unescape
from itertools import permutations
from math import nan
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle.reports.champion import ChampionGames
from deap_wordle.reports.figures import draw
from deap_wordle.reports.page import describe_prior
from deap_wordle.reports.text import percent
from tests.own_networks import Tiles
from tests.reports.conftest import evolve
from tests.reports.pedigrees import FOUNDER, KNOWN, write_run

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def text(page):
    body = page.read_text(encoding="utf-8").partition("<body>")[2]
    words = " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())
    assert not re.search(r"\bnan\b|<NA>|\bNone\b", words)
    return words


def test_the_page_opens_with_both_win_rates(copy_of_real, real, unrendered):
    folder, style, card = copy_of_real(), dict(plt.rcParams), dw.evaluate_model(real.champion)
    assert dw.write_report(str(folder)) == folder / "report.html"
    page = text(folder / "report.html")
    assert page.startswith(
        f"deap-wordle report copy After 6 generations of wordle, the champion wins "
        f"{card.own_opener.win_rate:.1%} of 60 games with its own first guess, or opener, and "
        f"{card.random_opener.win_rate:.1%} with a random opener."
    )
    assert f"The tuned preset. {real.prior} No gradient of the network was used." in page
    assert dict(plt.rcParams) == style
    assert not plt.get_fignums()


def test_gradients_and_an_unfinished_run_are_declared(real, known, tmp_path, words_only):
    run, model = replace(real, finished=False), real.champion.copy()
    model.traits = replace(model.traits, gradients=True)
    vars(run)["champion"] = model
    page = text(dw.write_report(run, tmp_path / "1.html"))
    for phrase in "the best so far wins", "trained with gradients", "has not finished":
        assert phrase in page
    assert "trained with gradients" in text(dw.write_report([run, known], tmp_path / "2.html"))


@pytest.mark.parametrize(
    ("wins", "guesses", "answer"),
    [
        ([0.2, 0.9], [4.0, 4.0], "Yes: wins in a fixed test went from 20% to 90%"),
        ([0.0, 0.9], [nan, 4.0], "Yes: wins in a fixed test went from 0% to 90%"),
        ([0.5, 0.55], [4.0, 3.9], "Not measurably"),
        ([0.9, 0.5], [4.5, 3.0], "Not measurably"),
        ([1.0, 1.0], [4.0, 3.0], "Yes, to win sooner"),
    ],
)
def test_it_says_whether_it_learned(real, known, words_only, wins, guesses, answer):
    tests = real.tests.iloc[[0, -1]].assign(win_rate=wins, mean_guesses=guesses)
    run = replace(known, tests=tests, settings=real.settings)
    assert f"Did it learn? {answer}" in text(dw.write_report(run))


@pytest.mark.parametrize(
    ("kept", "later", "answer"),
    [
        (0.99, 0.1, "No: after each shard"),
        (
            0.4,
            0.8,
            "Yes, it came with that shard, left 40% of the wins on old words, and lasted 1 ",
        ),
        (0.4, 0.5, "Yes, it came with that shard, left 40% of the wins on old words, and had not "),
    ],
)
def test_it_says_whether_there_was_a_shock(known, words_only, kept, later, answer):
    known.generations["win_rate_mean"] = 0.8
    known.generations["wins_kept"] = [nan, nan, nan, kept, nan]
    known.generations["old_win_rate"] = [nan, nan, nan, 0.3, later]
    page = text(dw.write_report(known))
    assert "One came, at generation 3, and took it from 50 words to 80." in page
    assert f"Was there a shock? {answer}" in page


def test_the_founders_are_counted_as_the_plot_follows_them(known, words_only):
    page = text(dw.write_report(known))
    assert "3 of the 4 through either parent, and 1 through first parents alone" in page
    assert "1 such line is left. The plot does not follow mates, through whom 3 founders" in page


def test_the_solvers_play_the_champions_games(real):
    *solvers, champion = ChampionGames(real.champion).beside_solvers()
    card = dw.evaluate_model(real.champion, baselines=True)
    assert champion.tallies == [card.own_opener, card.random_opener]
    (entropy,) = (one for one in solvers if one.label == "greedy entropy")
    assert entropy.tallies == list(card.baselines["entropy"].values())[:2]
    assert (champion.lead, entropy.lead) == (0, -1)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"ngen": 0, "size": 2, "words": 1, "games": 4}, "No shard has arrived"),
        (
            {"ngen": 2, "size": 3, "weights": (-1.0, 1.0), "games": 8, "words": 20},
            "Lower is better",
        ),
    ],
)
def test_unusual_runs(tmp_path, options, phrase, words_only):
    evolve(tmp_path / "run", **options)
    assert phrase in text(dw.write_report(tmp_path / "run"))


def test_a_habit_that_the_founders_had_is_not_called_learned(real, tmp_path, words_only):
    tests = real.tests.iloc[[0, -1]].assign(keeps_greens=[0.93, 0.99], avoids_greys=[0.2, 0.95])
    page = text(dw.write_report(replace(real, tests=tests), tmp_path / "page.html"))
    assert "It keeps greens 99% of the time, and began at 93%." in page
    assert "greys 95% of the time, up from 20%, and passed 90% for good by generation 6." in page
    assert "was not learned in this run" in page


def test_the_page_follows_other_rules_and_a_network_of_ones_own(tmp_path, real, words_only):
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
    assert f"wins {card.own_opener.win_rate:.1%} of 24 games" in page
    assert f"The Tiles network. {Tiles.prior}" in page
    assert "ß" in page.partition("Sample games")[2]
    page = text(dw.write_report(folder))
    assert f"wins {run.tests['win_rate'].iloc[-1]:.1%} of the fixed test" in page
    assert "network=Tiles" in page and "Sample games" not in page
    assert "network=Tiles" in text(dw.write_report([folder, real], tmp_path / "both.html"))


def test_a_run_with_nothing_recorded(known, real, tmp_path, unrendered):
    for table in known.path.glob("*.csv"):
        table.write_text(table.read_text().splitlines(keepends=True)[0])
    assert "has not recorded a generation yet" in text(dw.write_report(known.path))
    assert "known has no champion yet" in text(dw.write_report([known.path, real], tmp_path / "2"))


def test_a_long_descent_is_shown_in_a_few_rows(tmp_path, words_only):
    cells = [[(FOUNDER, 0)]] + [[((parent, None, "step"), 0)] for parent in range(40)]
    page = text(dw.write_report(write_run(tmp_path, cells, champion=40))).partition("came from")[2]
    shown = re.findall(r"(\d+) \1 (?:founder|step)", page)
    assert list(map(int, shown)) == list(range(0, 41, 5))
    assert "has 40 steps" in page


def test_a_comparison_overwrites_only_a_report(tmp_path, monkeypatch, words_only):
    runs = [write_run(tmp_path / str(seed), KNOWN, seed=seed).path for seed in (1, 2)]
    monkeypatch.chdir(runs[0])
    mine = Path("comparison.html")
    mine.write_text("<html>mine</html>")
    for out in None, mine, "generations.csv", tmp_path:
        with pytest.raises(dw.InputError, match="exists and is not a report"):
            dw.write_report(runs, out)
    with pytest.raises(dw.InputError, match="there is no folder"):
        dw.write_report(runs, "absent/page.html")
    assert mine.read_text() == "<html>mine</html>"
    mine.unlink()
    page = dw.write_report(runs)
    assert page == Path("comparison.html")
    first = page.read_bytes()
    page.write_bytes(first + b"stale")
    assert dw.write_report(runs, page).read_bytes() == first


def test_a_plot_is_the_same_each_time(known):
    assert draw(dw.reports.plot_fitness, known) == draw(dw.reports.plot_fitness, known)


def test_a_search_with_no_pedigree(attending, real, tmp_path, words_only):
    page = text(dw.write_report(attending, tmp_path / "one.html"))
    for phrase in attending.prior, "there is no pedigree", "Genes over time", "It keeps greens":
        assert phrase in page
    for phrase in "Founders' lines", "Childless", "came from":
        assert phrase not in page
    check_attention(page, ChampionGames(attending.champion))
    page = text(dw.write_report([attending, real], tmp_path / "both.html"))
    for phrase in attending.prior, real.prior, "Childless parents":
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
        f"in hard mode, the champion wins {card.own_opener.win_rate:.1%} of 60 games with its own "
        f"first guess, or opener, and {card.random_opener.win_rate:.1%} with a random opener. A "
        f"player of random legal words wins {card.control['own_opener'].win_rate:.1%}"
    ) in page
    assert "It may also guess 53 words that are never the answer." in page


def no_yellows(guesses, answers, rng):
    return 2 * (guesses != answers)


def dice(guesses, answers, rng):
    return rng.integers(3, size=guesses.shape)


def check_attention(page, played):
    """Each gene is there under its meaning, and the attention is that of the board shown."""
    model, rules = played.model, played.model.rules
    assert all(meaning.replace("`", "") in page for meaning in model.network.meanings.values())
    for name, weight in zip(model.network.names, model.read_weights(), strict=True):
        assert f"{name} {weight:+.2f}" in page
    answer = re.search(f"on one board of {rules.game} ([A-Z]+)", page)[1].lower()
    rows = dw.play_game(model, answer) if rules.is_wordle else None
    boards = {board.answer: board.rows for board, *_ in played.samples()}
    assert rows in (None, boards[answer])
    guess, colours = boards[answer][0]
    shares = dw.attention_over_words(model, [(guess, (colours,) * rules.boards)])
    word, share = next(iter(shares.items()))
    shown = f"After {guess.upper()} : {len(shares)} words? {word.upper()} {percent(share)}"
    assert re.search(shown, page)


@pytest.mark.parametrize("game", ["quordle", "fibble", "counts"])
def test_the_page_follows_the_game(tmp_path, words_only, game):
    evolve(tmp_path, ngen=1, size=4, games=4, words=30, preset="attention", game=game)
    run, page = dw.load_run(tmp_path), text(dw.write_report(tmp_path))
    card = dw.evaluate_model(run.champion)
    assert f"of {game}, the champion wins {card.own_opener.win_rate:.1%} of 30 games" in page
    assert f"and {card.random_opener.win_rate:.1%} with a random opener" in page
    assert f"Beside the solvers, on 30 games of {game}" in page and "solver: greedy entropy" in page
    assert "keeps greens" not in page and "wordle" not in page.split("Settings")[0][12:]
    for plot in dw.reports.plot_learning, dw.reports.plot_guesses, dw.reports.plot_genes:
        assert plot(run, ax=Figure().subplots()).get_title("left") == game
    played = ChampionGames(run.champion)
    check_attention(page, played)
    boards = played.samples()[-1]
    assert len(boards) == run.rules.boards
    for answer, rows in boards * (not run.rules.is_random):
        assert all(dw.feedback(guess, answer, run.rules) == colours for guess, colours in rows)


@pytest.mark.parametrize(("marking", "solvers"), [(no_yellows, "It is "), (dice, "No solver can")])
def test_a_marking_of_ones_own(tmp_path, words_only, marking, solvers):
    rules = dw.Rules(marking=marking)
    evolve(tmp_path, ngen=1, size=4, games=4, words=20, preset="attention", rules=rules)
    page, tested = text(dw.write_report(tmp_path)), dw.load_run(tmp_path).tests.iloc[-1]
    name = marking.__name__
    assert f"of {name}, the best player wins {tested.win_rate:.1%} of the fixed test" in page
    assert f"write_report(folder, marking={name})" in page and "Sample games" not in page
    page = text(dw.write_report(tmp_path, marking=marking))
    assert f"Sample games of {name}" in page and f"beside the solvers? {solvers}" in page


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0.0%"), (1, "100.0%"), (0.9996, "99.96%"), (0.00002, "0.002%")]
)
def test_a_share_never_passes_for_all_or_for_none(share, shown):
    assert percent(share) == shown
