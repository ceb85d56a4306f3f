import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_st

import deap_wordle as dw
from deap_wordle.evolution.state import State
from deap_wordle.operators.genome import Parents
from deap_wordle.runs.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.plain import from_plain, to_plain

CONTAINER = dw.individual_class()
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


def saved(folder, preset="tuned"):
    folder.write_about({}, {})
    population = dw.make_toolbox(dw.bundled_words()[:20], preset=preset).population(n=3)
    first = population[0]
    first.id, first.notes, first.traits = 7, {1: (2,)}, replace(first.traits, gradients=True)
    first.fitness.values, first.fitness.crowding_dist = (0.1,), float("inf")
    state = State(
        generation=2,
        ngen=9,
        population=population[:2],
        history=((0, 20),),
        hall_of_fame=population[2:],
        logbook=({"gen": 0},),
        weights=np.ones(20),
        losses=np.linspace(0, 1, 20),
        round_start=(np.zeros(10), population[1]),
        curriculum_state={"seen": np.eye(2), "waits": 3},
        strategy_state={"centroid": np.arange(4.0)},
    )
    save_checkpoint(folder, checkpoint := Checkpoint(state, {"scores.csv": 6}))
    return checkpoint


def contents(checkpoint):
    state = {k: v for k, v in vars(checkpoint.state).items() if k != "curriculum"}
    return checkpoint.rows, state


def rewrite(path, **changes):
    with np.load(path, allow_pickle=False) as arrays:
        arrays = dict(arrays)
    np.savez(path, **arrays | changes)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(VALUES)
def test_users_values_come_back_with_their_types(value):
    assert repr(from_plain(json.loads(json.dumps(to_plain(value))))) == repr(value)


@pytest.mark.parametrize("value", [{1}, object(), np.array([None]), Counter(), Parents(1, 2, "")])
def test_a_value_that_would_not_come_back_is_refused(value):
    with pytest.raises(dw.InputError, match=f"cannot hold a {type(value).__name__}"):
        to_plain([value])


@pytest.mark.parametrize("preset", ["tuned", "classic"])
def test_a_state_comes_back_whole(tmp_path, preset):
    checkpoint = saved(RunFolder(tmp_path), preset)
    loaded = load_checkpoint(RunFolder(tmp_path), CONTAINER, pytest.fail)
    np.testing.assert_equal(contents(loaded), contents(checkpoint))
    first, second = loaded.state.population
    assert (first.id, first.notes, first.traits.gradients) == (7, {1: (2,)}, True)
    assert (first.fitness.values, first.fitness.crowding_dist) == ((0.1,), float("inf"))
    assert not second.fitness.valid


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    saved(folder := RunFolder(tmp_path))
    rewrite(folder.checkpoint, tails_0=np.array([Trap()]))
    with pytest.raises(dw.InputError, match="damaged"):
        load_checkpoint(folder, CONTAINER, pytest.fail)
    assert not (tmp_path / "sprung").exists()


def test_a_newer_checkpoint_is_not_passed_over_for_the_spare(tmp_path):
    saved(folder := RunFolder(tmp_path))
    saved(folder)
    rewrite(folder.checkpoint, format_version=99)
    with pytest.raises(dw.InputError, match="upgrade deap-wordle"):
        load_checkpoint(folder, CONTAINER, pytest.fail)
    assert folder.checkpoint.exists()


def test_a_flipped_bit_among_the_weights_is_noticed(tmp_path):
    checkpoint, notes = saved(folder := RunFolder(tmp_path), "classic"), []
    saved(folder, "classic")
    data = bytearray(folder.checkpoint.read_bytes())
    data[len(data) // 2] ^= 1
    folder.checkpoint.write_bytes(data)
    loaded = load_checkpoint(folder, CONTAINER, notes.append)
    np.testing.assert_equal(contents(loaded), contents(checkpoint))
    assert "damaged" in notes[0]
