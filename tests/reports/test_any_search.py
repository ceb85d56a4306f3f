"""Every statistic, plot and page, on runs whose generations are of any kind."""

from itertools import count

import numpy as np
import pytest
from deap import algorithms, tools
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports
from tests.reports.test_page import text
from tests.samples import scripts

STATISTICS = "ancestry lineage_shares offspring_counts operator_success shard_effects habit_onsets"
OBJECTIVES = 200


class Archive:
    """Mutates any individual that it has ever seen, in batches that vary."""

    def __init__(self, toolbox):
        self.toolbox, self.sizes, self.rng = toolbox, count(2), np.random.default_rng(0)

    def start(self, founders):
        self.seen = list(founders)

    def generate(self, ind_init):
        picks = self.rng.integers(len(self.seen), size=next(self.sizes))
        return [self.toolbox.mutate(self.toolbox.clone(self.seen[pick]))[0] for pick in picks]

    def update(self, population):
        self.seen += population


def archive(folder):
    toolbox = scripts.small_toolbox(1)
    scripts.record(toolbox.population(n=3), toolbox, folder, 5, strategy=Archive(toolbox))


def lexicase(folder):
    def each_game(individual):
        words = [individual.words[at % 10] for at in range(OBJECTIVES)]
        return dw.play_games(individual, words, np.roll(words, 1).tolist()).tolist()

    def vary(population, toolbox):
        parents = tools.selLexicase(population, len(population))
        return algorithms.varAnd(parents, toolbox, 0.5, 0.8)

    toolbox = scripts.small_toolbox(1, weights=(-1,) * OBJECTIVES)
    toolbox.register("evaluate", each_game)
    toolbox.register("vary", vary)
    scripts.record(toolbox.population(n=4), toolbox, folder, 3)


WAYS = {"archive": archive, "lexicase": lexicase, "plus": lambda folder: scripts.plus(folder, 6)}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searches")
    for name, evolve in WAYS.items():
        evolve(folder / name)
    return {name: dw.load_run(folder / name) for name in WAYS}


@pytest.mark.filterwarnings("error")
@pytest.mark.usefixtures("unrendered")
@pytest.mark.parametrize("name", WAYS)
def test_all_of_reports_works(runs, name, tmp_path):
    run = runs[name]
    for statistic in STATISTICS.split():
        assert len(getattr(reports, statistic)(run))
    shares = reports.lineage_shares(run).groupby("generation")["share"].sum()
    assert shares.tolist() == pytest.approx([1] * len(run.generations))
    assert reports.line_of_descent(run, run.scores["id"].iloc[-1])["generation"][0] == 0
    cells = reports.plot_grid(run, ax=Figure().subplots()).collections[0].get_array().compressed()
    assert cells.tolist() == run.scores["fitness"].iloc[-len(cells) :].tolist()
    reports.export_phylogeny(run, tmp_path / "tree.csv")
    assert "Founders' lines" in text(dw.write_report(run))


def test_a_strategy_may_have_a_pedigree_and_any_batch(runs):
    run = runs["archive"]
    assert run.scores.groupby("generation").size().tolist() == [3, 2, 3, 4, 5, 6]
    born = run.individuals.set_index("id")["generation"]
    gaps = born[3:] - born[run.individuals["parent"][3:]].to_numpy()
    assert gaps.min() == 1 and gaps.max() > 1


def test_every_objective_is_kept(runs):
    run, names = runs["lexicase"], ["fitness", *(f"fitness_{n + 1}" for n in range(1, OBJECTIVES))]
    assert run.finished and len(run.scores) == 16
    births = run.scores.loc[run.individuals["id"], names]
    assert births.to_numpy().tolist() == run.individuals[names].to_numpy().tolist()
    assert births.isin(range(2, 8)).all(axis=None)


def test_a_survivor_keeps_its_id_in_another_cell(runs):
    run = runs["plus"]
    assert "other" not in set(run.individuals["operator"])
    assert run.scores.groupby("id")["cell"].nunique().max() > 1
    children = reports.offspring_counts(run).groupby("generation")["children"]
    assert children.max().tolist() == run.generations["offspring_max"][1:].tolist()
