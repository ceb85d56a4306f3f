from collections import Counter
from dataclasses import replace
from math import nan

import alifedata_phyloinformatics_convert as alife
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle import InputError
from deap_wordle.reports import (
    ancestry,
    export_phylogeny,
    habit_onsets,
    line_of_descent,
    lineage_shares,
    offspring_counts,
    operator_success,
    shard_effects,
)
from tests.reports.pedigrees import FOUNDER, KNOWN, KNOWN_WORDS, SURVIVES, histories, write_run


def test_known_shard(known):
    known.generations["childless_share"] = [nan, 0, 0, 0.5, 0.25]  # the shard's are seen one later
    known.generations.loc[3, ["old_tail_length", "new_tail_length"]] = 2.0, 5.0
    assert shard_effects(known)["tail_ratio"].tolist() == [2.5]
    assert shard_effects(known).iloc[:, :7].to_dict("records") == [
        {
            "generation": 3,
            "vocabulary": 80,
            "words_added": 30,
            "fitness_before": 7.5,
            "fitness_after": 2.5,
            "generations_to_recover": 0,
            "childless_share": 0.25,
        }
    ]


@pytest.mark.parametrize(
    ("kept", "old_words", "all_words", "wait"),
    [
        (0.99, [0.5, 0.5, 0.5], 0.1, 0),  # the same games outweigh a sample of others
        (0.5, [0.8, 0.7, 0.77], 0.1, 2),
        (0.5, [0.4, 0.7, 0.75], 0.9, -1),
        (nan, [0.8, 0.1, 0.1], 0.1, 0),
        (0.5, [nan, nan, nan], 0.8, 1),  # as in an older run
    ],
)
def test_a_shard_has_recovered_when_its_old_words_are_won_as_before(
    tmp_path, kept, old_words, all_words, wait
):
    cells = [[(SURVIVES if at else FOUNDER, 5 - at)] for at in range(5)]
    run = write_run(tmp_path, cells, [5, 9, 9, 9, 12])
    run.generations["wins_kept"] = [nan, kept, nan, nan, 1]
    run.generations["old_win_rate"] = [nan, *old_words, 1]
    run.generations["win_rate_mean"] = [0.8, *[all_words] * 4]
    assert shard_effects(run)["generations_to_recover"].fillna(-1).tolist() == [wait, 0]


def test_raw_injection_needs_time_to_recover_and_calibrated_does_not(tmp_path):
    waits = {}
    for injection in "raw", "calibrated":
        toolbox = dw.make_toolbox(
            dw.bundled_words()[::10], seed=1, start_words=20, games=32, injection=injection
        )
        options = {"schedule": {8: 120}, "recorder": dw.Recorder(tmp_path / injection)}
        dw.ea_curriculum(toolbox.population(n=8), toolbox, 8, verbose=False, **options)
        effects = shard_effects(dw.load_run(tmp_path / injection))
        waits[injection] = effects["generations_to_recover"].fillna(-1).item()
        assert effects["fitness_after"].item() < effects["fitness_before"].item()
    assert waits == {"raw": -1, "calibrated": 0}


def test_a_habit_begins_once_it_holds_for_good(known):
    tests = {
        "generation": [0, 1, 3, 4],
        "keeps_greens": [0.95, 0.5, 0.9, 1.0],
        "avoids_greys": [0.1, 0.95, 0.95, 0.8],
        "reuses_yellows": [nan, 0.9, nan, 0.92],
        "moves_yellows": [nan] * 4,
    }
    onsets = habit_onsets(replace(known, tests=pd.DataFrame(tests))).set_index("habit")
    assert onsets["generation"].fillna(-1).to_dict() == {
        "keeps_greens": 3,
        "avoids_greys": -1,
        "reuses_yellows": 1,
    }


def test_known_ancestry(known):
    assert ancestry(known).fillna(-1).to_dict("list") == {
        "generation": [0, 1, 2, 3, 4],
        "founders": [4, 3, 3, 3, 3],
        "founder_lines": [4, 2, 1, 1, 1],
        "mrca": [-1, -1, 3, 3, 9],
        "generations_to_mrca": [-1, -1, 2, 3, 2],
    }


def test_known_shares(known):
    def shares(generation, **options):
        table = lineage_shares(known, **options).query(f"generation == {generation}")
        return dict(zip(table["ancestor"], table["share"], strict=True))

    assert shares(1) == {2: 0.25, 3: 0.75}
    assert shares(4) == {3: 1.0}
    assert shares(3, every=2) == {9: 0.5, 10: 0.25, 11: 0.25}


def test_a_parent_from_another_run_is_no_parent(tmp_path):
    run = write_run(tmp_path, [[(FOUNDER, 1)], [((1, 99, "other"), 1)], [((1, None, "a"), 1)]])
    assert ancestry(run)["founders"].tolist() == [1, 0, 0]
    assert lineage_shares(run)["ancestor"].tolist() == [0, 1, 1]


def test_known_offspring(known):
    counts = offspring_counts(known).groupby("generation")["children"].agg(list)
    assert counts.tolist() == [[0, 1, 1, 3], [3, 1, 0, 1], [0, 2, 2, 1], [2, 3, 0, 1]]


def test_offspring_agree_with_what_a_real_run_recorded(real):
    children = offspring_counts(real).groupby("generation")["children"]
    assert "migration" in set(real.individuals["operator"])
    assert children.std(ddof=0).tolist() == pytest.approx(
        real.generations["offspring_sd"][1:].tolist()
    )


def test_known_line_of_descent(known):
    line = line_of_descent(known)
    assert line["id"].tolist() == [3, 4, 9, 13, 16]
    np.testing.assert_equal(line["parent_fitness"].to_numpy(), [np.nan, 5, 7, 8, 4])
    np.testing.assert_equal(line["gain"].to_numpy(), [np.nan, 1, 1, np.nan, 5])
    assert line["same_games"].tolist() == [False, True, True, False, False]


def test_a_minimised_fitness_gains_by_falling(tmp_path):
    run = write_run(tmp_path, KNOWN, KNOWN_WORDS, weights=[-1.0])
    assert line_of_descent(run, 5)["gain"].iloc[-1] == 1


def test_scores_on_different_words_are_not_compared(tmp_path):
    run = write_run(tmp_path, KNOWN[:2], [80, 80], exposures=[[50] * 4, [80, 50, 50, 50]])
    assert np.isnan(line_of_descent(run, 4)["gain"].iloc[-1])
    assert line_of_descent(run, 6)["gain"].iloc[-1] == -1


def noisy_generations(survive):
    """A parent, whose scores are all luck, with a copy and a child that is better by one."""
    rng, cells, parent = np.random.default_rng(0), [[(FOUNDER, 0)]], 0
    for luck in rng.normal(0, 10, 60):
        row = [((parent, None, "copy"), luck), ((parent, None, "mutate"), luck + 1)]
        cells.append([(parent, luck), *row] if survive else row)
        parent = parent if survive else sum(map(len, cells)) - 2
    return cells


def test_on_the_same_games_a_copy_ties_and_a_small_gain_shows(tmp_path):
    found = operator_success(write_run(tmp_path, noisy_generations(True))).set_index("operator")
    assert found["same_games"].all()
    columns = ["beats_parent", "gain_low", "gain_high", "copy_beats_parent", "copy_gain"]
    assert found[columns].to_numpy() == pytest.approx(np.array([[0, 0, 0, 0, 0], [1, 1, 1, 0, 0]]))


def test_on_other_games_an_operator_stands_beside_a_copy_and_within_its_interval(tmp_path):
    found = operator_success(write_run(tmp_path, noisy_generations(False)))
    copy, mutate = found.itertuples()
    assert not mutate.same_games
    assert 0.3 < mutate.copy_beats_parent == copy.beats_parent < 0.7
    assert mutate.beats_low < copy.beats_parent < mutate.beats_high
    assert mutate.beats_high - mutate.beats_low == pytest.approx(2 * 1.96 * 0.5 / 60**0.5, rel=0.2)


def test_few_generations_give_no_interval(known):
    assert operator_success(known)[["beats_low", "gain_high"]].isna().all(axis=None)


def test_success_by_any_column(known):
    found = operator_success(known, by=["generation", "operator"])
    assert found.iloc[:2, :3].to_numpy().tolist() == [[1, "cross", 1], [1, "mutate", 2]]
    assert operator_success(known, "mate")["births"].sum() == 13  # those with no mate too
    with pytest.raises(InputError, match=r"by must be one of .*functions"):
        operator_success(known, "function")


def test_a_line_needs_an_individual(tmp_path):
    run = write_run(tmp_path, KNOWN)
    with pytest.raises(InputError, match="no champion with an id"):
        line_of_descent(run)
    with pytest.raises(InputError, match="no individual 7"):
        line_of_descent(run, 7)


@settings(max_examples=12)
@given(histories(), st.integers(1, 4))
def test_against_plain_loops(tmp_path_factory, cells, every):
    run = write_run(tmp_path_factory.mktemp("run"), cells)
    check_descent(run)
    check_lineages(run, every)


def check_descent(run):
    births, scores = list(run.individuals.fillna(-1).itertuples()), list(run.scores.itertuples())
    living = {(s.generation, s.id) for s in scores if s.selected}
    counts = offspring_counts(run)
    assert len(counts) == sum(generation < scores[-1].generation for generation, _ in living)
    for _, generation, one, children in counts.itertuples():
        kept = [
            b for b in births if b.generation == generation + 1 and (b.generation, b.id) in living
        ]
        bred = sum(one in (b.parent, b.mate) for b in kept)
        assert children == bred + ((generation + 1, one) in living)
    for same_games in False, True:
        gains = {}
        for birth in births:
            seen = [s for s in scores if s.id == birth.parent and s.generation <= birth.generation]
            seen = [s.fitness for s in seen if (s.generation == birth.generation) == same_games]
            if seen:
                gains.setdefault(birth.operator, []).append(birth.fitness - seen[-1])
        found = operator_success(run, same_games=same_games).query("compared > 0")
        assert found[["operator", "compared", "beats_parent", "mean_gain"]].to_numpy().tolist() == [
            [name, len(some), np.mean(np.greater(some, 0)), pytest.approx(np.mean(some))]
            for name, some in sorted(gains.items())
        ]


def check_lineages(run, every):
    lines, forebears, size = {}, {}, run.population
    for one in run.individuals.itertuples():
        parents = [parent for parent in (one.parent, one.mate) if pd.notna(parent)]
        lines[one.id] = [*(lines[parents[0]] if parents else []), one.id]
        forebears[one.id] = {one.id}.union(*(forebears[parent] for parent in parents))
    living = run.scores.query("selected").groupby("generation")["id"].agg(list)
    born = run.individuals.set_index("id")["generation"]
    # One that is scored again or has a child later is still alive, though it is not scored now.
    last = (born - 1).to_dict() | run.scores.query("selected").groupby("id")[
        "generation"
    ].max().to_dict()
    for one in run.individuals.itertuples():
        for parent in filter(pd.notna, (one.parent, one.mate)):
            last[parent] = max(last[parent], one.generation - 1)
    table, shares = ancestry(run).fillna(-1), lineage_shares(run, every=every)
    for generation, scored in living.items():
        ids = [one for one in last if born[one] <= generation <= last[one]]
        mrca = max(set.intersection(*(set(lines[one]) for one in ids)), default=-1)
        assert table.loc[generation].tolist() == [
            generation,
            len({old for one in ids for old in forebears[one] if old < size}),
            len({lines[one][0] for one in ids if lines[one][0] < size}),
            mrca,
            generation - born[mrca] if mrca >= 0 else -1,
        ]
        start = set(born.index[born <= generation // every * every])
        counts = Counter(max(start & set(lines[one]), default=lines[one][0]) for one in scored)
        found = shares[shares["generation"] == generation].set_index("ancestor")["share"]
        assert found.to_dict() == {line: count / len(scored) for line, count in counts.items()}


def exported(run, tmp_path, **options):
    export_phylogeny(run, tmp_path / "out.csv", **options)
    return pd.read_csv(tmp_path / "out.csv")


def test_the_standard_columns(known, tmp_path):
    table = exported(known, tmp_path).fillna(-1).set_index("id")
    assert table.loc[[3, 4, 10, 16]].iloc[:, :3].to_dict("list") == {
        "ancestor_list": ["[]", "[3,1]", "[4]", "[13]"],
        "origin_time": [0, 1, 2, 4],
        "destruction_time": [2, 3, 3, -1],
    }


def test_a_public_reader_opens_the_whole_pedigree(real, tmp_path):
    graph = alife.alife_dataframe_to_networkx_digraph(exported(real, tmp_path))
    links = real.individuals.melt("id", ["parent", "mate"]).dropna()
    assert set(graph.edges) == set(zip(links["id"], links["value"], strict=True))


def test_a_public_reader_opens_the_tree(real, tmp_path):
    trees = alife.alife_dataframe_to_dendropy_trees(exported(real, tmp_path, tree=True))
    assert len(trees) == real.population
    (champion,) = (node for tree in trees for node in tree if node.id == real.champion_id)
    line = [node.id for node in champion.ancestor_iter(inclusive=True)]
    assert line[::-1] == line_of_descent(real)["id"].tolist()


def test_a_formula_stays_text(tmp_path):
    cells = [[(FOUNDER, 1)], [((0, None, "=1+1"), 1)], [((1, None, "<b>x</b>"), 1)]]
    table = exported(write_run(tmp_path / "=1+1", cells), tmp_path)
    assert table["operator"].tolist() == ["founder", "'=1+1", "<b>x</b>"]
