import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_st

import deap_wordle as dw
from deap_wordle.evolution.state import State
from deap_wordle.operators.genome import Parents
from deap_wordle.runs.checkpoint import (
    Checkpoint,
    from_json,
    load_checkpoint,
    save_checkpoint,
    to_plain,
)
from deap_wordle.runs.folder import write_json
from tests.runs.ways import WORDS

ARRAYS = numpy_st.arrays(
    st.sampled_from([bool, np.int8, np.uint64, np.float32, np.float64]),
    numpy_st.array_shapes(min_dims=0, min_side=0, max_side=3),
)
KEYS = st.integers() | st.text() | st.sampled_from(["tuple", "dict", "array"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | KEYS | ARRAYS | ARRAYS.map(lambda array: array[()]),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


def save(folder, population, **fields):
    write_json(folder / "run.json", {"format_version": 4, "id": "mine", "run": {}})
    state = State(ngen=9, population=population, history=((0, 20),), **fields)
    save_checkpoint(folder, Checkpoint(state, {"scores.csv": 6}, {2: population[0]}), "mine")
    return state


def load(folder, toolbox, notify=pytest.fail):
    fresh = State(ngen=1, population=[toolbox.individual()], history=())
    return load_checkpoint(folder, fresh, toolbox, notify)


def rewrite(path, **changes):
    with np.load(path, allow_pickle=False) as arrays:
        arrays = dict(arrays)
    np.savez(path, **arrays | changes)


@pytest.fixture(scope="module")
def toolbox():
    return dw.make_toolbox(WORDS[:20])


@given(VALUES)
def test_users_values_come_back_with_their_types(value):
    text = json.dumps(to_plain(value, stored := {}))
    assert repr(from_json(text, dict(stored.values()), None)) == repr(value)


@pytest.mark.parametrize("value", [{1}, object(), np.array([None]), Counter(), Parents(1, 2, "")])
def test_a_value_that_would_not_come_back_is_refused(value):
    with pytest.raises(dw.InputError, match=f"cannot hold a {type(value).__name__}"):
        to_plain([value], {})


def test_a_state_comes_back_whole(tmp_path, toolbox):
    first, second, third = toolbox.population(n=3)
    first.id, first.notes, first.traits = 7, {1: (2,)}, replace(first.traits, gradients=True)
    first.fitness.values, first.fitness.crowding_dist = (0.1,), float("inf")
    state = save(
        tmp_path,
        [first, second],
        generation=2,
        own_loop=True,
        user_state={"best": third, "rate": 0.5},
        hall_of_fame=[third],
        logbook=({"gen": 0},),
        weights=np.ones(20),
        losses=np.linspace(0, 1, 20),
        round_start=(np.zeros(10), second),
        curriculum_state={"seen": np.eye(2), "waits": 3},
        curriculum_unsaved=True,
        strategy_state={"centroid": np.arange(4.0)},
    )
    loaded = load(tmp_path, toolbox)
    np.testing.assert_equal(vars(replace(loaded.state, curriculum=state.curriculum)), vars(state))
    assert (loaded.rows, loaded.untested) == ({"scores.csv": 6}, {2: first})
    first, second = loaded.state.population
    assert (first.id, first.notes, first.traits.gradients) == (7, {1: (2,)}, True)
    assert (first.fitness.values, first.fitness.crowding_dist) == ((0.1,), float("inf"))
    assert not second.fitness.valid


@pytest.mark.parametrize("preset", ["tuned", "symmetric", "classic", "attention"])
def test_every_bit_of_a_genome_comes_back(tmp_path, preset):
    toolbox = dw.make_toolbox(WORDS[:9], preset=preset, guesses=WORDS[:12])
    genomes = toolbox.population(n=4)
    genomes[1].weights[-3:] = -0.0, 1e-44, 7
    genomes[1][0] += 1  # after the edit
    genomes[2].tails[0, :2] = 1e30, -0.0
    genomes[3].add_words(["qajaq"], np.ones((1, toolbox.network.tail_size)))
    save(tmp_path, genomes)
    for old, new in zip(genomes, load(tmp_path, toolbox).state.population, strict=True):
        assert (type(new), new.vocabulary, new.traits) == (type(old), old.vocabulary, old.traits)
        for name in "genes", "weights", "tails":
            assert getattr(new, name).tobytes() == getattr(old, name).tobytes()


def test_tails_that_genomes_share_are_stored_once_and_shared_again(tmp_path, toolbox):
    founder = toolbox.individual()
    save(tmp_path, [toolbox.clone(founder) for _ in range(20)])
    with np.load(tmp_path / "checkpoint.npz") as arrays:
        assert sum(one.ndim == 2 for one in arrays.values()) == 1
    assert len({id(one.stored.tails) for one in load(tmp_path, toolbox).state.population}) == 1


def test_nothing_is_unpickled(tmp_path, toolbox):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    save(tmp_path, toolbox.population(n=1))
    rewrite(tmp_path / "checkpoint.npz", array_0=np.array([Trap()]))
    with pytest.raises(dw.InputError, match="damaged"):
        load(tmp_path, toolbox)
    assert not (tmp_path / "sprung").exists()


def test_a_newer_checkpoint_is_not_passed_over_for_the_spare(tmp_path, toolbox):
    for _ in range(2):
        save(tmp_path, toolbox.population(n=1))
    rewrite(tmp_path / "checkpoint.npz", format_version=99)
    with pytest.raises(dw.InputError, match="upgrade deap-wordle"):
        load(tmp_path, toolbox)
    assert (tmp_path / "checkpoint.npz").exists()


def test_a_flipped_bit_is_noticed(tmp_path, toolbox):
    earlier, notes = save(tmp_path, toolbox.population(n=1)), []
    save(tmp_path, toolbox.population(n=1))
    data = bytearray((tmp_path / "checkpoint.npz").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "checkpoint.npz").write_bytes(data)
    assert load(tmp_path, toolbox, notes.append).state.population == earlier.population
    assert "damaged" in notes[0]


def test_an_array_that_an_earlier_format_held_as_json_comes_back():
    text = '{"array": [1, 2, 3, 4], "dtype": "<f4", "shape": [2, 2]}'
    assert repr(from_json(text, {}, None)) == repr(np.float32([[1, 2], [3, 4]]))
