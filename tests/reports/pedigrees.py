"""Run folders with pedigrees of our choosing."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
from hypothesis import strategies as st

from deap_wordle.reports import load_run
from deap_wordle.runs import tables

FOUNDER = (None, None, "founder")
SURVIVES = None
DROPPED = False  # after a fitness: the individual was scored, but not selected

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
_ABOUT = Path(__file__).parents[1] / "samples/format-3/tuned/run.json"


def write_run(path, cells, words=None, *, exposures=None, champion=None, **settings):
    """Record `cells`, a list of generations, and load it. An origin may be a survivor's id."""
    path.mkdir(parents=True, exist_ok=True)
    about = json.loads(_ABOUT.read_text())
    about["run"] |= {"seed": 0, "population": len(cells[0])} | settings
    (path / "run.json").write_text(json.dumps(about))
    summaries, scores, births, ids = [], [], [], []
    for generation, row in enumerate(cells):
        known, before, ids = words[generation] if words else 50, ids, []
        for cell, (origin, fitness, *selected) in enumerate(row):
            born = isinstance(origin, tuple)
            ids.append(len(scores) if born else before[cell] if origin is SURVIVES else origin)
            scored = {"generation": generation, "cell": cell, "id": ids[-1], "fitness": fitness}
            scored |= {"exposure": exposures[generation][cell] if exposures else known}
            scores.append(scored | {"win_rate": 0, "selected": int(all(selected))})
            if born:
                made = dict(zip(("parent", "mate", "operator"), origin, strict=True))
                place = {"island": 0, "row": cell // 2, "column": cell % 2, "vocabulary": known}
                births.append(scores[-1] | made | place)
        now = pd.DataFrame(scores[-len(row) :])
        summary = now["fitness"].agg(["min", "median", "max"]).add_prefix("fitness_").to_dict()
        summary |= {"generation": generation, "vocabulary": known, "seconds": 1, "win_rate_mean": 0}
        summary |= {"evaluations": len(scores), "games": len(scores)}
        summaries.append(summary | {"exposure_mean": now["exposure"].mean()})
    rows = {tables.GENERATIONS: summaries, tables.SCORES: scores, tables.INDIVIDUALS: births}
    for name, table in rows.items():
        columns = tables.table_columns(1)[name]
        pd.DataFrame(table, dtype=object).reindex(columns=columns).to_csv(path / name, index=False)
    return replace(load_run(path), champion_id=champion, finished=champion is not None)


@st.composite
def histories(draw):
    """Generations of any size, as a user's own loop may make them.

    They hold survivors, children of any elders or of this generation's births, parentless
    newcomers, and some that were scored but not selected.
    """
    size, fitness = st.integers(1, 4), st.integers(0, 5)
    cells = [[(FOUNDER, draw(fitness), True) for _ in range(draw(size))]]
    born = living = list(range(len(cells[0])))
    for _ in range(draw(st.integers(0, 9))):
        row, ids, first = [], [], sum(map(len, cells))
        for cell in range(draw(size)):
            elders, kind = st.sampled_from(living * 6 + born), draw(st.integers(0, 11))
            origin = draw(elders), draw(st.none() | elders), draw(st.sampled_from("ab"))
            if kind == 11:
                origin = None, None, "other"
            elif kind > 7 and origin[0] not in ids:
                origin = origin[0]
            ids.append(first + cell if isinstance(origin, tuple) else origin)
            row.append((origin, draw(fitness), cell == 0 or draw(st.integers(0, 3)) < 3))
            born = sorted({*born, *ids})
        cells.append(row)
        living = [one for one, (_, _, selected) in zip(ids, row, strict=True) if selected]
    return cells
