"""Every statistic, plot and page, on runs whose generations are of any kind."""

from itertools import count

import numpy as np
import pytest
from deap import algorithms, tools
from matplotlib.figure import Figure

import deap_wordle as dw
from deap_wordle import reports
from tests.reports.test_page import text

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


def small_toolbox(**options):
    return dw.make_toolbox(dw.bundled_words()[::80], seed=1, games=4, start_words=10, **options)


def record(population, toolbox, folder, ngen, **options):
    recorder = dw.Recorder(folder)
    dw.ea_curriculum(population, toolbox, ngen, verbose=False, recorder=recorder, **options)


def archive(folder):
    toolbox = small_toolbox()
    record(toolbox.population(n=3), toolbox, folder, 5, strategy=Archive(toolbox))


def lexicase(folder):
    def each_game(individual):
        words = [individual.words[at % 10] for at in range(OBJECTIVES)]
        return dw.play_games(individual, words, np.roll(words, 1).tolist()).tolist()

    def vary(population, toolbox):
        parents = tools.selLexicase(population, len(population))
        return algorithms.varAnd(parents, toolbox, 0.5, 0.8)

    toolbox = small_toolbox(weights=(-1,) * OBJECTIVES)
    toolbox.register("evaluate", each_game)
    toolbox.register("vary", vary)
    record(toolbox.population(n=4), toolbox, folder, 3)


class Offsets(dw.Network):
    """Its genes are a list whose length varies, stored as text, as a tree is."""

    size = None

    def draw(self, rng):
        return [int(rng.integers(9))]

    def to_plain(self, genes):
        return " ".join(map(str, genes))

    def from_plain(self, text):
        return list(map(int, text.split()))

    def latents(self, genes, boards):
        return np.sin(sum(genes) * np.arange(self.latent_size) + boards.codes.sum(1)[:, None])


def grow(one):
    one.append(len(one))
    one.steps = np.array([0.5, len(one)])
    return (one,)


def own_loop(folder, **options):
    """It breeds twice in a generation, selects only some, and grows."""
    toolbox = small_toolbox(**options)
    if options:
        toolbox.register("mutate", grow)
    population = toolbox.population(n=3)
    for generation in dw.iter_generations(population, toolbox, 5, recorder=dw.Recorder(folder)):
        children = algorithms.varOr(population, toolbox, 3, cxpb=0, mutpb=1)
        children.append(toolbox.clone(population[0]))
        generation.evaluate(population + children)
        children += algorithms.varOr(children, toolbox, 2, cxpb=0, mutpb=1)
        generation.evaluate(children[4:])
        population[:] = tools.selBest(children + population, len(population) + 1)


WAYS = {
    "archive": archive,
    "lexicase": lexicase,
    "own loop": own_loop,
    "lists": lambda folder: own_loop(folder, network=Offsets),
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searches")
    for name, evolve in WAYS.items():
        evolve(folder / name)
    return {name: dw.load_run(folder / name) for name in WAYS}


@pytest.mark.filterwarnings("error")
@pytest.mark.usefixtures("words_only")
@pytest.mark.parametrize("name", WAYS)
def test_all_of_reports_works(runs, name, tmp_path):
    run = runs[name]
    for statistic in STATISTICS.split():
        assert len(getattr(reports, statistic)(run))
    shares = reports.lineage_shares(run).groupby("generation")["share"].sum()
    assert shares.tolist() == pytest.approx([1] * len(run.generations))
    assert reports.line_of_descent(run, run.scores["id"].iloc[-1])["generation"][0] == 0
    cells = reports.plot_grid(run, ax=Figure().subplots()).images[0].get_array().compressed()
    assert cells.tolist() == run.scores.query("selected")["fitness"].iloc[-len(cells) :].tolist()
    children = reports.offspring_counts(run).groupby("generation")["children"]
    assert children.max().tolist() == run.generations["offspring_max"][1:].tolist()
    reports.plot_lineages(run, every=2, ax=Figure().subplots())
    reports.export_phylogeny(run, tmp_path / "tree.csv")
    page = text(dw.write_report(run))
    assert "Founders' lines" in page and ("Fitness on the grid" in page) == (name == "lexicase")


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


def test_an_own_loop_has_a_row_for_all_that_were_evaluated(runs, words_only):
    run = runs["own loop"]
    sizes = run.scores.groupby("generation")["selected"].agg(["size", "sum"])
    assert sizes.to_numpy().T.tolist() == [[3, 9, 10, 11, 12, 13], [3, 4, 5, 6, 7, 8]]
    assert len(run.individuals) == 3 + 5 * 6 and run.individuals["death"].isna().sum() == 8
    assert "33 individuals were born, and the population held 3 to 8." in text(dw.write_report(run))
    success = reports.operator_success(run).set_index("operator")
    assert success["same_games"].all() and success["compared"].equals(success["births"])
    assert success.loc["copy", ["beats_parent", "mean_gain"]].tolist() == [0, 0]


def test_the_genes_of_each_birth(runs):
    run = runs["own loop"]
    genes = run.birth_genes.set_index("id")
    assert genes.index.tolist() == run.individuals["id"].tolist()
    assert list(genes) == list(run.genes)[1:] and genes.shape[1] == 97
    copies = run.individuals.query("operator == 'copy'")
    assert len(copies) and (genes.loc[copies["id"]] == genes.loc[copies["parent"]].values).all(
        axis=None
    )


def test_genes_that_are_no_array_and_attributes_that_are(runs, words_only):
    run = runs["lists"]
    table = run.individuals.merge(run.birth_genes).query("operator == 'mutation'")
    lengths = table["genes"].str.split().map(len)
    assert lengths.max() > 2 and table["attribute.steps.1"].tolist() == lengths.tolist()
    champion = dw.load_run(run.path, network=Offsets).champion
    stored = run.birth_genes.set_index("id")["genes"][run.champion_id]
    assert champion.weights == Offsets().from_plain(stored)
    assert f"Its genes: {stored} " in text(dw.write_report(run))  # without the network
