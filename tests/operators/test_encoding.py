import numpy as np
import pytest

import deap_wordle as dw


class Bias(dw.Encoding):
    names = ("first", "second")

    def decode(self, genes):
        return np.concatenate([np.zeros(150_208), genes, np.zeros(62)])


@pytest.mark.parametrize("guesses", [None, ["aahed", "qajaq"]])
@pytest.mark.parametrize("encoding", ["tied", "direct", "symmetric", Bias, Bias()])
def test_a_saved_model_keeps_its_encoding_and_genes(some_words, tmp_path, encoding, guesses):
    toolbox = dw.make_toolbox(some_words[:30], encoding=encoding, guesses=guesses)
    one = toolbox.individual()
    assert len(set(toolbox.encoding.names)) == toolbox.encoding.size == len(one)
    one.weights[150_000] += 1
    dw.save_model(one, tmp_path / "model.npz")
    model = dw.load_model(tmp_path / "model.npz")
    assert (model, model.genotype.encoding) == (one, toolbox.encoding.name)
    assert model.guess_only == set(guesses or ())
    # On another list, whose common tiles are others.
    back = dw.make_toolbox(some_words[100:], encoding=encoding, guesses=guesses).from_model(model)
    assert model.genes.tolist() == list(back) == list(one)
    for each in one, back:
        each.genes += 0.25
    assert np.array_equal(back.weights, one.weights)


def test_a_model_without_genes_starts_them_at_zero(trained_genome):
    model = dw.Model(trained_genome.weights, trained_genome.tails, trained_genome.words)
    one = dw.make_toolbox(model.words, encoding="tied").from_model(model)
    assert (model.genes, one, any(one)) == (None, model, False)
    one[3] = 2
    assert one.layers["head"].bias[:26] == pytest.approx(model.layers["head"].bias[:26] + 2)


@pytest.mark.parametrize("encoding", ["tied", "symmetric", Bias])
def test_a_price_gene_lowers_only_the_guess_only_words(some_words, encoding):
    toolbox = dw.make_toolbox(some_words[:9], encoding=encoding, guesses=some_words[5:20])
    one = toolbox.individual()
    before = dict(dw.rank_guesses(one, top=None))
    one[toolbox.encoding.names.index("price")] += 1
    lowered = {w for w, score in dw.rank_guesses(one, top=None) if score < before[w] - 1}
    assert lowered == toolbox.guess_only == set(some_words[9:20])


def test_a_faulty_encoding_is_named(some_words):
    class Short(Bias):
        def decode(self, genes):
            return genes

    with pytest.raises(dw.InputError, match=r"Short\.decode must return weights of shape"):
        dw.make_toolbox(some_words, encoding=Short).individual()
    for choice in "tide", 7, object():
        with pytest.raises(dw.InputError, match="encoding must be one of tied"):
            dw.make_toolbox(some_words, encoding=choice)


def test_an_encoding_may_set_its_name_and_arguments_as_attributes(some_words, tmp_path):
    class Named(Bias):
        def __init__(self, name):
            self.name, self.arguments = name, {"name": name}

    one = dw.make_toolbox(some_words[:30], encoding=Named("mine")).individual()
    dw.save_model(one, tmp_path / "model.npz")
    assert dw.load_model(tmp_path / "model.npz").genotype[:2] == ("mine", {"name": "mine"})
