"""Run folders with pedigrees of our choosing, written by the recorder's own code."""

from itertools import count

import numpy as np
from deap_wordle.evolution.evaluation import Result
from hypothesis import strategies as st

from deap_wordle.evolution.grid import grid_columns
from deap_wordle.evolution.records import IndividualRecord, summarise
from deap_wordle.evolution.stage import Stage
from deap_wordle.operators.genome import Parents
from deap_wordle.reports import load_run
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.tables import append_rows, start_tables

FOUNDER = (None, None, "founder")
SURVIVES = None

# Each cell is its origin and its fitness, and an id is 4 * generation + cell. A shard comes at 3.
KNOWN = [
    [(FOUNDER, 1), (FOUNDER, 2), (FOUNDER, 3), (FOUNDER, 4)],
    [((3, 1, "cross"), 6), ((2, None, "mutate"), 2), ((3, None, "mutate"), 4), (SURVIVES, 5)],
    [(SURVIVES, 7), ((4, 5, "cross"), 8), ((4, 4, "cross"), 6), ((3, None, "mutate"), 9)],
    [((9, None, "mutate"), 3), ((9, 10, "cross"), 4), ((10, None, "mutate"), 2), (SURVIVES, 1)],
    [
        ((13, None, "mutate"), 9),
        ((13, 12, "cross"), 8),
        ((12, None, "mutate"), 8),
        ((13, 11, "cross"), 3),
    ],
]
KNOWN_WORDS = [50, 50, 50, 80, 80]


def write_run(path, cells, words=None, *, exposures=None, champion=None, **settings):
    """Record `cells`, a list of generations, and load it. An origin may be a survivor's id."""
    folder = RunFolder(path)
    path.mkdir(parents=True, exist_ok=True)
    folder.write_about({"seed": 0, "population": len(cells[0]), "weights": [1.0]} | settings, {})
    logbook, generations, ids, scored = [], [], [], count()
    for generation, row in enumerate(cells):
        known, records = words[generation] if words else 50, []
        for cell, (origin, fitness) in enumerate(row):
            place, born = next(scored), isinstance(origin, tuple)
            records.append(
                IndividualRecord(
                    place if born else ids[cell] if origin is SURVIVES else origin,
                    Parents(*origin) if born else None,
                    *(0, cell, *divmod(cell, grid_columns(len(row)))),
                    exposures[generation][cell] if exposures else known,
                    Result((float(fitness),), 0.0, 0.0, 1.0, np.array([cell]), None, (), ()),
                )
            )
        logbook.append(summarise(Stage(generation, range(known), ()), records, ids, *logbook[-1:]))
        generations.append(records)
        ids = [record.id for record in records]
    append_rows(folder, start_tables(folder, 1), logbook, generations, {"seconds": 1.0})
    if champion is not None:
        folder.write_progress(Progress(len(cells) - 1, len(cells) - 1, True, champion))
    return load_run(path)


@st.composite
def histories(draw):
    """Generations of any size: survivors, children of any elders, and parentless newcomers."""
    size, fitness = st.integers(1, 4), st.integers(0, 5)
    cells = [[(FOUNDER, draw(fitness)) for _ in range(draw(size))]]
    born = ids = list(range(len(cells[0])))
    for _ in range(draw(st.integers(0, 9))):
        elders, first = st.sampled_from(ids * 6 + born), sum(map(len, cells))
        origins = [
            (None, None, "other")
            if (kind := draw(st.integers(0, 11))) == 11
            else draw(elders)
            if kind > 7
            else (draw(elders), draw(st.none() | elders), draw(st.sampled_from("ab")))
            for _ in range(draw(size))
        ]
        cells.append([(origin, draw(fitness)) for origin in origins])
        ids = [first + cell if isinstance(o, tuple) else o for cell, o in enumerate(origins)]
        born = sorted({*born, *ids})
    return cells
