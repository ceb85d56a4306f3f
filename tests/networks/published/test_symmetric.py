import json
import re
from itertools import permutations
from string import ascii_lowercase

import numpy as np
import pytest

import deap_wordle as dw
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.published.layers import LETTER_CODES
from deap_wordle.networks.published.symmetric import Symmetric
from tests import reference

COLOURS = ("green", "yellow", "grey")


@pytest.fixture(scope="module")
def words():
    return Vocabulary.of(dw.bundled_words())


@pytest.fixture(scope="module")
def encoding(words):
    return Symmetric.for_words(words)


def model_of(encoding, genes, words):
    return dw.Model(np.asarray(encoding.decode(genes)), encoding.tails(words), words)


def plain_latent(encoding, genes, grid):
    """The latent as docs/results.md defines it, from the genes' names."""
    gene = dict(zip(encoding.names, genes, strict=True))
    for name in encoding.names[19:]:
        gene[name] *= encoding.arguments["fine"]
    low, middle, top = order = sorted(COLOURS, key=lambda colour: gene[f"precedence_{colour}"])

    def pull(colour, p, q):
        shared = gene[f"{'here' if p == q else 'elsewhere'}_{colour}"]
        return shared + gene[f"position_{colour}_{p + 1}_{q + 1}"]

    seen = {letter: [] for letter in ascii_lowercase}
    spelling = np.array([[gene[f"spelling_{p}_{k}"] for k in "1234567"] for p in "12345"])
    for guess, colours in grid:
        for p, (letter, symbol) in enumerate(zip(guess, colours, strict=True)):
            colour, number = COLOURS["GY-".index(symbol)], ascii_lowercase.index(letter)
            watched = 26 * p + number in encoding.arguments["tiles"]
            seen[letter] += [colour] * watched
            share = watched * {low: 1 / 256, middle: 1 / 16, top: 1}[colour]
            for q in range(5):
                strength = share * pull(top, p, q) + (colour == middle) * pull(middle, p, q)
                spelling[q] += strength * LETTER_CODES[number]
    status = {letter: max(seen[letter], key=order.index, default="untried") for letter in seen}
    worths = [gene[f"letters_{s}"] + gene[f"letter_{s}_{letter}"] for letter, s in status.items()]
    return [*np.add(worths, gene[f"turn_{len(grid) + 1}"]), *spelling.ravel(), 0, 0, 0]


@pytest.mark.parametrize("scale", [0.1, 1, 100])
def test_the_network_computes_what_the_genes_names_say(encoding, words, scale):
    rng = np.random.default_rng(1)
    for turns in [*range(6)] * 3:
        genes = scale * encoding.draw(rng)
        grid = [(w, "".join(rng.choice([*"GY-"], 5))) for w in rng.choice(words.words, turns)]
        latent = reference.latent(model_of(encoding, genes, words.first(1)), grid)
        assert latent == pytest.approx(plain_latent(encoding, genes, grid), abs=1e-4 * scale)


@pytest.mark.parametrize("colours", ["GGGGG", "YYYYY", "-----"])
def test_a_grid_that_repeats_its_letters_overflows_nothing(encoding, words, colours):
    rng, grid = np.random.default_rng(2), [("eerie", colours)] * 5
    for genes in [encoding.draw(rng) for _ in range(4)]:
        latent = reference.latent(model_of(encoding, genes, words.first(1)), grid)
        assert latent == pytest.approx(plain_latent(encoding, genes, grid), abs=1e-4)


@pytest.mark.parametrize("renaming", list(permutations(range(3)))[1:])
def test_renaming_the_colours_only_permutes_the_genes(encoding, words, renaming):
    """Founders' genes are independent and alike, so renaming leaves their distribution as it is."""
    new_name = {old: COLOURS[new] for old, new in zip(COLOURS, renaming, strict=True)}
    renamed = [re.sub("|".join(COLOURS), lambda m: new_name[m[0]], n) for n in encoding.names]
    moved = [encoding.names.index(name) for name in renamed]
    assert sorted(moved) == list(range(encoding.size)) != moved
    rng = np.random.default_rng(3)
    for genes in [encoding.draw(rng) for _ in range(10)]:
        model = model_of(encoding, genes, words.first(1))
        colour_inputs = model.layers["encoder_hidden"].weight.reshape(5, 29, -1)[:, 26:]
        colour_inputs[:] = colour_inputs[:, renaming]
        assert not np.array_equal(model.weights, np.asarray(encoding.decode(genes)))
        assert np.array_equal(model.weights, np.asarray(encoding.decode(genes[moved])))


def test_a_stored_encoding_that_names_no_size_has_fine_genes_of_full_size(encoding):
    genes = encoding.draw(np.random.default_rng(4))
    stored = Symmetric(encoding.arguments["tiles"])
    scaled = np.append(genes[:19], encoding.arguments["fine"] * genes[19:])
    assert np.array_equal(stored.decode(scaled), encoding.decode(genes))


def test_the_wiring_alone_prefers_no_word(encoding, words):
    model = model_of(encoding, np.zeros(encoding.size), words)
    assert {guess.score for guess in dw.rank_guesses(model, [("crane", "GY--G")], top=None)} == {0}


def test_the_tiles_are_the_most_common_in_any_order_of_the_words(encoding, words):
    counts = [
        sum(w[p] == letter for w in words.words) for p in range(5) for letter in ascii_lowercase
    ]
    tiles = encoding.arguments["tiles"]
    assert np.take(counts, tiles).min() >= np.delete(counts, tiles).max()
    assert Symmetric.for_words(Vocabulary.of(words.words[::-1])).arguments["tiles"] == tiles


@pytest.mark.parametrize("count", [1, 500])
def test_its_arguments_rebuild_it(words, count):
    encoding = Symmetric.for_words(words.first(count))
    twin = Symmetric(**json.loads(json.dumps(encoding.arguments)))
    genes = encoding.draw(np.random.default_rng(5))
    assert np.array_equal(np.asarray(twin.decode(genes)), np.asarray(encoding.decode(genes)))


@pytest.mark.parametrize("tiles", [range(87), range(43, 131), [0] * 88])
def test_unfit_tiles_are_refused(tiles):
    with pytest.raises(dw.InputError, match="88 different tiles"):
        Symmetric(list(tiles))


def test_a_search_finds_what_the_colours_mean(some_words):
    toolbox = dw.make_toolbox(some_words, seed=1, preset="symmetric", games=24)
    strategy, population = dw.make_search("es", toolbox, 16, 25), toolbox.population(n=16)
    dw.ea_curriculum(population, toolbox, 25, verbose=False, strategy=strategy)
    champion = dw.choose_champion(population, finalists=2)
    assert (dw.play_games(champion, champion.words) < 7).mean() > 0.9
    gene = dict(zip(champion.encoding.names, champion.genes, strict=True))
    assert gene["letters_grey"] < min(gene["letters_green"], gene["letters_yellow"])
