"""Real runs: further word lists, other games, a user's own loops and measures."""

import shutil
from functools import partial
from math import inf

import numpy as np
import pytest

import deap_wordle as dw
from tests.own_genes import Formula, list_toolbox, mu_plus_lambda, tree_toolbox
from tests.own_networks import Tiles
from tests.studies.folders import ARMS, OTHER, TINY, WORDS, assert_same, noting, prose

ATTENTION = {
    "preset": "attention",
    "words": WORDS[:12],
    "generations": 1,
    "population": 2,
    "games": 4,
}
FEW = OTHER[:8]


def among(model, words):
    """The model, taught these words, and choosing among them alone."""
    model = dw.teach(model, words)
    tails = model.tails[[model.words.index(word) for word in words]]
    return dw.Model(model.weights, tails, words, model.traits, network=model.network)


def test_on_test_words_every_arm_chooses_among_them_alone(copy):
    words = OTHER + WORDS[:3]
    written = [path.stat().st_mtime_ns for path in sorted(copy.glob("*/*/*.csv"))]
    study = dw.run_study(ARMS, copy, 1, test_words={"new": OTHER[:9]}, target=0.01)
    assert written == [path.stat().st_mtime_ns for path in sorted(copy.glob("*/*/*.csv"))]
    assert set(study.results["games_to_target"]) == {32}

    study = dw.run_study(ARMS | {"attention": ATTENTION}, copy, 1, test_words={"new": words})
    for row in study.results.to_dict("records"):
        champion = study.runs[row["arm"], 1].champion
        player = (dw.adapt if row["arm"] == "attention" else among)(champion, words)
        assert player.words == tuple(words)
        card = dw.evaluate_model(player)
        assert row["mean_guesses.new"] == card.own_opener.mean_guesses
        assert row["random_opener_win_rate.new"] == card.random_opener.win_rate
        assert (row["words.new"], row["trained_words.new"]) == (len(words), 3)
    assert "the list new were trained on: settings (3), function (3), attention (3)." in prose(
        study
    )


def test_held_out_words_are_unseen_in_training_and_scored_after_injection(tmp_path):
    arm = TINY | {"guesses": WORDS + OTHER, "order": WORDS[::-1]}
    study = dw.run_study({"a": arm}, tmp_path / "a", 2, holdout=0.5)
    (held,) = {tuple(sorted(set(WORDS) - set(r.champion.words))) for r in study.runs.values()}
    assert len(held) == round(len(WORDS) / 2)
    assert set(study.results["holdout_trained_words"]) == {0}
    run = study.runs["a", 1]
    card = dw.evaluate_model(dw.teach(run.champion, held), held)
    assert study.results["holdout_mean_guesses"][0] == card.own_opener.mean_guesses
    with pytest.raises(dw.InputError, match="starting model knows"):
        dw.run_study({"b": TINY | {"from": run.path}}, tmp_path / "b", 1, holdout=0.9)


@pytest.mark.parametrize("in_files", [False, True])
def test_a_holdout_may_take_every_word_of_the_order_and_the_guesses(tmp_path, in_files):
    held = np.random.default_rng(0).permutation(sorted(WORDS))[:2].tolist()
    (file := tmp_path / "held.txt").write_text("\n".join(held))
    arms = {"a": TINY | dict.fromkeys(["order", "guesses"], file if in_files else held)}
    run = dw.run_study(arms, tmp_path / "out", 1, holdout=0.2).runs["a", 1]
    assert list(run.champion.words) == [word for word in WORDS if word in run.champion.words]
    assert not set(held) & set(run.champion.words)
    (tmp_path / "out" / "a" / "seed-1.json").unlink()  # so that it is compared, and resumed
    assert dw.run_study(arms, tmp_path / "out", 1, holdout=0.2).runs["a", 1].finished


def test_further_words_come_by_the_arms_own_injection(tmp_path):
    def blank(individual, words):
        (individual,) = dw.inject_raw(individual, words)
        individual.tails[-len(words) :] = 1e3 * np.arange(len(words))[:, None]
        return (individual,)

    def arm(inject, seed, recorder):
        toolbox = dw.make_toolbox(WORDS, seed=seed, games=8, start_words="all")
        toolbox.register("inject", inject)
        dw.ea_curriculum(toolbox.population(n=4), toolbox, 1, verbose=False, recorder=recorder)

    arms = {"stock": partial(arm, dw.inject_calibrated), "bad": partial(arm, blank)}
    results = dw.run_study(arms, tmp_path, 1, test_words={"new": OTHER}).results
    stock, bad = results.to_dict("records")
    assert stock["win_rate"] == bad["win_rate"]
    assert stock["win_rate.new"] > bad["win_rate.new"] + 0.2


def test_an_arm_whose_shard_never_comes_takes_the_same_test(copy):
    arms = {"settings": TINY, "late": TINY | {"shards": {9: 400}}}
    study = dw.run_study(arms, copy, 1, measures=["win_rate", "fitness"])
    assert set(study.results["words"]) == {len(WORDS)}
    assert abs(study.comparisons["difference"][1]) < 0.2
    assert "tested on different words" in study.comparisons["reason"][3]
    assert f"late ended knowing as few as 20 of its {len(WORDS)}" in study.warnings[0]


def test_arms_on_different_lists_compare_only_on_a_common_one(copy):
    arms = {"settings": TINY, "b": TINY | {"words": OTHER[:5]}}
    measures = "win_rate", "win_rate.common"
    study = dw.run_study(arms, copy, 1, measures=measures, test_words={"common": WORDS})
    assert study.comparisons["difference"].notna().tolist() == [False, False, False, True]
    assert "they were tested on different words" in prose(study)


def best_fitness(run):
    return run.generations["fitness_max"].max()


def test_a_users_measures_are_kept_in_the_folder(copy, tmp_path):
    measures = [best_fitness, lambda run: inf, lambda run: None, "win_rate"]
    study = dw.run_study(ARMS, copy, 1, measures=measures)
    assert study.measures == ["best_fitness", "<lambda>", "<lambda> 2", "win_rate"]
    again = dw.load_study(shutil.copytree(study.path, tmp_path / "moved"))
    assert again.results["best_fitness"].tolist() == list(map(best_fitness, study.runs.values()))
    assert again.comparisons["median"].fillna(-1).tolist()[2:6] == [inf, inf, -1, -1]
    assert "Best fitness" in dw.write_report(again.path).read_text("utf-8")


class Backwards(dw.Curriculum):
    def shard(self, progress):
        return sorted(progress.waiting)[-4:]


def test_a_sweep_of_a_function_with_its_own_network_curriculum_and_rules(tmp_path):
    words, rules = dw.bundled_words(4)[::60], dw.Rules(length=4, turns=4)

    def arm(seed, recorder, games):
        toolbox = dw.make_toolbox(
            words, seed=seed, network=Tiles, rules=rules, games=games, start_words=9
        )
        population = toolbox.population(n=4)
        dw.ea_curriculum(
            population, toolbox, 2, verbose=False, curriculum=Backwards(), recorder=recorder
        )

    def known_wins(run):
        return dw.evaluate_model(run.champion).own_opener.win_rate

    (other := tmp_path / "other.txt").write_text("\n".join(dw.bundled_words(4)[1::99]))
    options = {"sweep": {"games": np.array([4, 8])}, "test_words": other, "network": Tiles}
    study = dw.run_study(arm, tmp_path / "out", 1, measures=known_wins, **options)
    shown = study.results[["setting.games", "games", "words", "known_words"]].to_numpy().tolist()
    assert shown == [[4, 48, len(words), 17], [8, 96, len(words), 17]]
    assert study.results[["known_wins", "win_rate.other"]].gt(0).any().all()
    assert "Known wins, by games" in study.report.read_text("utf-8")


def test_attention_is_adapted_to_test_words_of_another_length_and_alphabet(tmp_path):
    words = ["añil", "baño", "caña", "daño", "leña", "moño", "niña", "paño", "puño", "seña"]
    arm = {"preset": "attention", "words": words, "generations": 1, "population": 4, "games": 4}
    lists = {"english": WORDS}
    study = dw.run_study({"a": arm | {"turns": 3}}, tmp_path, 1, holdout=0.2, test_words=lists)
    champion = study.runs["a", 1].champion
    assert (champion.rules.length, champion.rules.turns, len(champion.words)) == (4, 3, 8)
    card = dw.evaluate_model(dw.adapt(champion, WORDS))
    assert study.results["win_rate.english"][0] == card.own_opener.win_rate


def test_each_arm_plays_its_game_and_different_games_get_no_winner(tmp_path):
    arms = {game: ATTENTION | {"game": game} for game in ("counts", "dordle", "fibble")}
    arms |= {
        "longer": arms["counts"] | {"turns": 9},
        "random": arms["counts"] | {"search": "random"},
    }
    study = dw.run_study(arms, tmp_path, 1, test_words={"new": FEW})
    assert study.results["game"].tolist() == ["counts", "dordle", "fibble", "counts", "counts"]
    for row in study.results.to_dict("records"):
        champion = study.runs[row["arm"], 1].champion
        assert row["win_rate"] == dw.evaluate_model(champion).own_opener.win_rate
        card = dw.evaluate_model(dw.adapt(champion, FEW, rules=champion.rules))
        assert row["win_rate.new"] == card.own_opener.win_rate
    assert study.comparisons["difference"].notna().tolist() == [False] * 4 + [True]
    assert "different games, counts in 9 turns and counts in 8 turns" in prose(study)
    assert "Medians over seeds, in counts, dordle, fibble" in prose(study)


def with_marking(marking, seed, recorder):
    rules = dw.Rules(marking=marking, turns=8)
    toolbox = dw.make_toolbox(FEW, preset="attention", seed=seed, rules=rules, games=4)
    dw.ea_curriculum(toolbox.population(n=2), toolbox, 1, verbose=False, recorder=recorder)


def test_a_users_markings_are_told_apart_by_what_they_do(tmp_path):
    markings = {
        "greens": lambda guesses, answers, rng: np.where(guesses == answers, 0, 2),
        "again": lambda guesses, answers, rng: 2 * (guesses != answers),
        "order": lambda guesses, answers, rng: np.sign(guesses - answers.astype(int)) % 3,
    }
    arms = {name: partial(with_marking, marking) for name, marking in markings.items()}

    def wins(run):
        return dw.evaluate_model(run.champion).own_opener.win_rate

    study = dw.run_study(arms, tmp_path, 1, measures=wins, marking=markings, map=noting([]))
    assert study.results["wins"].equals(study.results["win_rate"])
    assert study.comparisons["difference"].fillna(-9).tolist() == [-9, 0, -9]
    assert "different games" in study.comparisons["reason"][2]
    assert dw.load_study(tmp_path).results.equals(study.results)  # with no marking at hand


def own_loop(make, seed, recorder, until=None):
    toolbox = make(WORDS[:12], seed=seed, games=4, start_words=8)
    population = toolbox.population(n=4)
    for generation in dw.iter_generations(population, toolbox, 3, recorder=recorder):
        if generation.number == until:
            break
        mu_plus_lambda(generation, population, toolbox)


def test_an_arm_may_be_a_loop_of_the_users_with_trees_or_lists_for_genes(tmp_path):
    arms = {"trees": partial(own_loop, tree_toolbox), "lists": partial(own_loop, list_toolbox)}
    arms["breaks"] = partial(arms["trees"], until=3)
    networks = {"trees": Formula, "lists": Tiles, "breaks": Formula}

    def wins(run):
        return dw.evaluate_model(dw.teach(run.champion, WORDS[:12])).own_opener.win_rate

    options = {"measures": wins, "network": networks, "target": 0.5}
    study = dw.run_study(arms, tmp_path / "a", 1, **options)
    assert study.results["wins"].equals(study.results["win_rate"])
    options = {"test_words": {"new": FEW}, "network": networks}
    study = dw.run_study(arms, tmp_path / "a", 1, **options)
    assert [len(run.generations) for run in study.runs.values()] == [4, 4, 3]
    for row in study.results.to_dict("records"):
        card = dw.evaluate_model(among(study.runs[row["arm"], 1].champion, FEW))
        assert row["win_rate.new"] == card.own_opener.win_rate
    assert_same(dw.run_study(arms, tmp_path / "b", 1, workers=2, **options), study)
    assert "trees" in dw.write_report(study.path).read_text("utf-8")  # with no network at hand
