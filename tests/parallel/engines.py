"""A user's script that makes the same runs on any engine: ``engines.py ENGINE FOLDER``."""

import contextlib
import hashlib
import json
import multiprocessing
import sys
from pathlib import Path
from unittest.mock import patch

import deap_wordle as dw

WORDS = dw.bundled_words()[::100]


def evolve(parallel_map, preset="tuned", search="grid", **options):
    toolbox = dw.make_toolbox(WORDS, seed=1, games=4, start_words=10, preset=preset)
    toolbox.register("map", parallel_map)
    options["strategy"] = dw.make_search(search, toolbox, 8, 3)
    population, logbook = dw.ea_curriculum(
        toolbox.population(n=8), toolbox, 3, verbose=False, schedule={2: 20}, **options
    )
    arrays = b"".join(array.tobytes() for one in population for array in (one.genes, one.tails))
    return [hashlib.sha256(arrays).hexdigest(), logbook.select("fitness_max")]


def recorded(parallel_map, folder):
    run = evolve(parallel_map, "symmetric", "es", recorder=dw.Recorder(folder, test_every=1))
    return [*run, (folder / "fittest.tests.csv").read_text()]


def study(parallel_map, folder):
    settings = {"words": WORDS, "generations": 1, "population": 4, "games": 8, "start_words": "all"}
    with patch("deap_wordle.studies.page.write_study_page"):  # It takes longer than the runs.
        results = dw.run_study(
            {"arm": settings}, folder, 2, map=parallel_map, verbose=False
        ).results
    return results.drop(columns=["path", "seconds", "cpu_seconds"]).to_csv()


def outcomes(parallel_map, folder):
    return {
        "grid": evolve(parallel_map),
        "islands": evolve(parallel_map, islands=2, migration_interval=2),
        "strategy": recorded(parallel_map, folder / "run"),
        "study": study(parallel_map, folder / "study"),
    }


@contextlib.contextmanager
def map_of(engine):
    if engine == "scoop":
        import scoop
        from scoop import futures

        assert scoop.SIZE == 2
        yield futures.map
    elif engine == "dask":
        from distributed import Client

        options = {"host": "127.0.0.1", "dashboard_address": None}
        with Client(n_workers=2, threads_per_worker=1, **options) as client:
            yield client.get_executor(pure=False).map
    else:
        with multiprocessing.get_context("fork").Pool(2) as pool:
            yield pool.map


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    with map_of(sys.argv[1]) as parallel_map:
        (folder / "outcomes.json").write_text(json.dumps(outcomes(parallel_map, folder)))
