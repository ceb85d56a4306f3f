"""The user's statistics, attributes and operators' names in the tables."""

import csv

import numpy as np
import pytest
from deap import tools
from hypothesis import given
from hypothesis import strategies as st

import deap_wordle as dw
from deap_wordle.reports import export_phylogeny
from deap_wordle.runs.tables import name_cell, read_name
from tests.runs.ways import WORDS

AWKWARD = '=1+1;@é,"a"\r\nb'


def note_and_mutate(individual):
    individual.note, individual.cell = AWKWARD, np.float32(0.5)
    setattr(individual, AWKWARD, -1)
    return dw.mutate_tied(individual)


note_and_mutate.__name__ = "-mutate"


def record(folder, stats, generations=2):
    toolbox = dw.make_toolbox(WORDS[:10], games=4)
    toolbox.register("mutate", note_and_mutate)
    options = {"verbose": False, "recorder": dw.Recorder(folder)}
    dw.ea_curriculum(toolbox.population(n=4), toolbox, generations, stats, **options)
    return dw.load_run(folder)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    stats = tools.Statistics(lambda one: one.fitness.values)
    stats.register("diversity", lambda _: -7)
    stats.register("generation", lambda _: 99)
    stats.register("best", np.max, axis=0)
    stats.register("range", lambda values: (0, len(values)))
    stats.register(AWKWARD, lambda _: AWKWARD)
    record(folder := tmp_path_factory.mktemp("own"), stats, 1)
    return record(folder, stats)


def test_a_statistic_never_takes_the_place_of_ours(run):
    table = run.generations
    assert (table["diversity"] > 0).all() and (table["stats.diversity"] == -7).all()
    assert table["stats.best"].tolist() == table["fitness_max"].tolist()
    assert run.statistics["generation"].tolist() == [0, 1, 2]
    assert run.statistics.loc[2, ["range.1", AWKWARD]].tolist() == [4, AWKWARD]


def test_a_chapter_may_be_called_vocabulary(tmp_path):
    stats = tools.MultiStatistics(vocabulary=tools.Statistics(lambda one: len(one.words)))
    stats.register("max", max)
    run = record(tmp_path, stats)
    assert run.statistics["vocabulary.max"].tolist() == run.generations["vocabulary"].tolist()


def test_attributes_and_operators_come_back_by_name(run):
    founders, children = run.individuals.iloc[:4], run.individuals.iloc[4:]
    assert founders["attribute.note"].isna().all() and (founders["functions"] == "").all()
    names = ["attribute.note", "attribute.cell", f"attribute.{AWKWARD}", "functions"]
    assert children[names].drop_duplicates().to_numpy().tolist() == [
        [AWKWARD, 0.5, -1, "mate_blend+-mutate"]
    ]
    assert children["cell"].tolist() == (children["id"] % 4).tolist()


@pytest.mark.parametrize("delimiter", ",;")
def test_a_spreadsheet_finds_no_formula(run, tmp_path, delimiter):
    export_phylogeny(run, tmp_path / "out.csv")
    for path in tmp_path / "out.csv", *run.path.glob("*.csv"):
        with open(path, newline="", encoding="utf-8") as file:
            cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-m"))], path


@given(st.text() | st.text('=-+@";\n a'))
def test_any_name_is_one_harmless_line_and_comes_back(name):
    cell = name_cell(name)
    assert read_name(cell) == name
    assert cell.isascii() and cell.isprintable() and ";" not in cell
    assert not cell.startswith(tuple("=-+@ "))
