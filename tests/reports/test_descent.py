import numpy as np
import pytest

from deap_wordle import InputError
from deap_wordle.reports import line_of_descent, offspring_counts, operator_success
from tests.reports.pedigrees import KNOWN, KNOWN_WORDS, write_run


def test_known_offspring(known):
    counts = offspring_counts(known).groupby("generation")["children"].agg(list)
    assert counts.tolist() == [[0, 1, 1, 3], [3, 1, 0, 1], [0, 2, 2, 1], [2, 3, 0, 1]]
    recorded = known.generations.loc[1]
    assert recorded["childless_share"] == 0.25
    assert recorded["offspring_max"] == 3
    assert recorded["offspring_sd"] == pytest.approx(np.sqrt(19) / 4)
    assert recorded["effective_parents"] == pytest.approx(25 / 11)
    assert recorded["diversity"] == pytest.approx(np.sqrt(20 / 6))  # the genomes are 0, 1, 2, 3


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


def test_a_minimised_fitness_gains_by_falling(tmp_path):
    run = write_run(tmp_path, KNOWN, KNOWN_WORDS, weights=[-1.0])
    assert line_of_descent(run, 5)["gain"].iloc[-1] == 1


def test_scores_on_different_words_are_not_compared(tmp_path):
    run = write_run(tmp_path, KNOWN[:2], [80, 80], exposures=[[50] * 4, [80, 50, 50, 50]])
    assert np.isnan(line_of_descent(run, 4)["gain"].iloc[-1])
    assert line_of_descent(run, 6)["gain"].iloc[-1] == -1


def test_known_operator_success(known):
    assert operator_success(known).to_numpy().tolist() == [
        ["cross", 6, 5, 3 / 5, pytest.approx((1 + 1 - 1 + 4 - 1) / 5)],
        ["mutate", 7, 5, 3 / 5, pytest.approx((-1 - 1 + 4 + 5 + 5) / 5)],
    ]


def test_success_by_any_column(known):
    found = operator_success(known, by=["generation", "operator"])
    assert found.iloc[:2, :3].to_numpy().tolist() == [[1, "cross", 1], [1, "mutate", 2]]
    assert operator_success(known, "mate")["births"].sum() == 13  # those with no mate too
    with pytest.raises(InputError, match="did you mean 'functions'"):
        operator_success(known, "function")


def test_a_line_needs_an_individual(tmp_path):
    run = write_run(tmp_path, KNOWN)
    with pytest.raises(InputError, match="no champion yet"):
        line_of_descent(run)
    with pytest.raises(InputError, match="no individual 7"):
        line_of_descent(run, 7)
