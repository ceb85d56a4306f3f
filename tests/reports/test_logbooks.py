import pickle

import numpy as np
import pandas as pd
from deap import tools

import deap_wordle as dw


def test_chapters_arrays_and_gaps():
    logbook = tools.Logbook()
    logbook.record(gen=0, note="start", fit={"avg": np.array([1.0, 2.0]), "deep": {"n": 7}})
    logbook.record(gen=1, best=(0.5,))
    logbook.record(gen=2, best=np.array([0.75]), fit={"avg": np.array([3.0, 4.0])}, size={"max": 9})
    expected = pd.DataFrame(
        [
            {"gen": 0, "note": "start", "fit.avg.0": 1.0, "fit.avg.1": 2.0, "fit.deep.n": 7},
            {"gen": 1, "best": 0.5},
            {"gen": 2, "best": 0.75, "fit.avg.0": 3.0, "fit.avg.1": 4.0, "size.max": 9},
        ]
    )
    for book in logbook, pickle.loads(pickle.dumps(logbook)):
        pd.testing.assert_frame_equal(dw.logbook_frame(book), expected)


def test_other_values_stay_whole():
    logbook, matrix = tools.Logbook(), np.eye(2)
    logbook.record(words=["crane", "slate"], matrix=matrix, none=[])
    row = dw.logbook_frame(logbook).iloc[0]
    assert row["words"] == ["crane", "slate"]
    assert row["matrix"] is matrix
    assert row["none"] == []


def test_an_empty_logbook():
    assert dw.logbook_frame(tools.Logbook()).empty
