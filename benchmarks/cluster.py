"""How busy real SCOOP workers stay when `evaluate` is slow. Run it on an idle machine.

`evaluate` waits, and then plays its games. Waiting needs no core, so a small machine can run 64
workers, though all their real work then falls on its few cores. The busy share is the time
waited, over the workers times the clock's time, from generation 1 to the last. Where this machine's
cores are near 100%, they are the limit: --games then shows what the tasks alone allow.

With --floors it runs only the cases that have a target, and each again with a worker killed.
Two hosts are two private networks joined by a real sshd, as in the tests. They need root.
"""

import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import zmq
from deap import algorithms, base, creator, tools
from scoop import futures

import deap_wordle as dw

creator.create("PlainFitness", base.Fitness, weights=(1.0,))
creator.create("Plain", list, fitness=creator.PlainFitness)

TRAFFIC: Counter[str] = Counter()


class Case(NamedTuple):
    """One launch. Waits are even, or spread evenly over a tenfold range with the same mean."""

    loop: str
    genomes: int
    workers: int
    wait: float = 0.5
    uneven: bool = False
    generations: int = 6
    hosts: int = 1
    kill: bool = False
    games: int | None = None


def wait(case: Case) -> None:
    """Sleep, and log when and for how long. If the case says so, one worker dies in mid-task."""
    seconds = case.wait * (random.uniform(2, 20) / 11 if case.uneven else 1)
    time.sleep(seconds)
    if case.kill and __name__ != "__main__" and os.path.exists("kill"):
        try:
            os.rename("kill", "killed")
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:  # Another was first.
            pass
    with open(f"{os.getpid()}.waits", "a") as log:
        print(time.time(), seconds, file=log)


def slow_games(genome: Any, case: Case) -> tuple[float, ...]:
    wait(case)
    return dw.evaluate_games(genome)


def slow_sum(genes: list[float], case: Case) -> tuple[float]:
    wait(case)
    return (sum(genes),)


def plain_deap(case: Case, mark: Any) -> list[Any]:
    """The limit: lists of 100 numbers, and nothing of ours but the launcher."""
    random.seed(1)
    rng, toolbox = np.random.default_rng(1), base.Toolbox()
    toolbox.register("map", futures.map)
    toolbox.register("evaluate", slow_sum, case=case)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.1)
    toolbox.register("select", tools.selTournament, tournsize=3)
    stats = tools.Statistics()
    stats.register("mark", lambda _: mark())
    population = [creator.Plain(rng.random(100).tolist()) for _ in range(case.genomes)]
    algorithms.eaSimple(population, toolbox, 0.5, 1, case.generations, stats, verbose=False)
    return population


def evolve(case: Case, words: list[str], mark: Any) -> list[Any]:
    """The last population. `mark` is called as each generation ends, from the founders' on."""
    if case.loop == "plain DEAP":
        return plain_deap(case, mark)
    preset = "attention" if case.loop in ("es", "own loop") else "tuned"
    toolbox = dw.make_toolbox(words, preset=preset, seed=1, start_words="all", games=case.games)
    toolbox.register("map", futures.map)
    toolbox.register("evaluate", slow_games, case=case)
    population = toolbox.population(n=case.genomes)
    if case.loop == "own loop":
        for generation in dw.iter_generations(population, toolbox, case.generations):
            mark()
            offspring = algorithms.varOr(population, toolbox, case.genomes, 0.5, 0.5)
            generation.evaluate(offspring)
            population[:] = tools.selTournament(offspring, case.genomes, 3)
        mark()
        return population
    options: dict[str, Any] = {"islands": 1}
    if case.loop == "es":
        options = {"strategy": dw.make_search("es", toolbox, case.genomes, case.generations)}
    elif case.loop == "islands":  # Two rounds.
        options = {"islands": case.workers, "migration_interval": case.generations // 2}
    return dw.ea_curriculum(
        population, toolbox, case.generations, verbose=False, callback=lambda *_: mark(), **options
    )[0]


def count_traffic() -> None:
    """Add up what this process's sockets send and receive."""
    send, receive = zmq.Socket.send_multipart, zmq.Socket.recv_multipart

    def sending(socket: Any, frames: Any, **options: Any) -> Any:
        TRAFFIC["sent"] += sum(map(len, frames))
        return send(socket, frames, **options)

    def receiving(socket: Any, **options: Any) -> Any:
        frames = receive(socket, **options)
        TRAFFIC["back"] += sum(map(len, frames))
        return frames

    zmq.Socket.send_multipart, zmq.Socket.recv_multipart = sending, receiving


def run_case(case: Case, words: list[str]) -> dict[str, Any]:
    """In the launched script: the figures of one case, and a digest of its result."""
    marks = []

    def mark() -> None:
        clocks = time.time(), time.thread_time(), psutil.cpu_times().idle
        marks.append([*clocks, TRAFFIC["sent"], TRAFFIC["back"]])
        if len(marks) == 1:
            Path("kill").touch()

    count_traffic()
    population = evolve(case, words, mark)
    seconds, processor, idle, sent, back = np.subtract(marks[-1], marks[0])
    ends, waits = np.vstack([np.loadtxt(log, ndmin=2) for log in Path().glob("*.waits")]).T
    waits = waits[(marks[0][0] < ends) & (ends <= marks[-1][0])]
    result = [[*np.asarray(list(one)).tolist(), *one.fitness.values] for one in population]
    return {
        "busy, %": round(100 * waits.sum() / case.workers / seconds),
        "cores in use, %": round(100 * (1 - idle / seconds / psutil.cpu_count())),
        "main's ms a generation": round(1000 * processor / case.generations),
        "kB sent a genome": round(sent / len(waits) / 1000, 1),
        "kB back": round(back / len(waits) / 1000, 1),
        "result": hashlib.sha256(np.array(result).tobytes()).hexdigest(),
    }


def launch(case: Case, words: list[str]) -> dict[str, Any]:
    """Run this file under `deap-wordle launch`, in a folder of its own."""
    command = [sys.executable, "-m", "deap_wordle", "launch", "-n", str(case.workers)]
    script = [str(Path(__file__).resolve()), "--case"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "case.json").write_text(json.dumps([case, words]))
        if case.hosts == 1:
            done = subprocess.run(command + script, cwd=folder, capture_output=True, text=True)
        else:
            sys.path.append(str(Path(__file__).resolve().parents[1]))
            from tests.parallel.namespaces import REMOTE, two_hosts

            with two_hosts(folder / "lab") as lab:
                half = case.workers // 2
                lab.host_file.write_text(f"localhost {half}\n{REMOTE} {case.workers - half}\n")
                command += ["--hosts", str(lab.host_file)]
                done = lab.here.run(command + script, cwd=folder, timeout=None)
        if done.returncode or case.kill != (folder / "killed").exists():
            sys.exit(f"{case} failed:\n{done.stderr}")
        return json.loads((folder / "figures.json").read_text())


def floors(quick: bool) -> list[Case]:
    """The cases with a target. `es` is `attention`'s search, and the grid is `tuned`'s."""
    if quick:
        return [Case("es", 8, 4, 0.02, True, 2)]
    sizes = (64, 32, 0.5, False, 6), (512, 64, 0.5, False, 3), (256, 32, 0.275, True, 3)
    return [Case(loop, *size) for size in sizes for loop in ("es", "grid")]


def every_loop(quick: bool, hosts: int) -> list[Case]:
    """Each loop with four genomes for each worker."""
    sizes = [(2, 0.01, 2)] if quick else [(workers, 0.5, 4) for workers in (8, 32, 64)]
    return [
        Case(loop, 4 * workers, workers, seconds, generations=generations, hosts=hosts)
        for workers, seconds, generations in sizes
        for loop in ("plain DEAP", "es", "grid", "islands", "own loop")
    ]


def main() -> None:
    import pandas as pd  # Here, so that no worker loads it.
    from common import machine, make_parser, markdown, word_list

    parser = make_parser(__doc__)
    parser.add_argument("--floors", action="store_true", help="only those: about seven minutes")
    parser.add_argument("--hosts", type=int, nargs="+", choices=[1, 2], default=[1, 2])
    parser.add_argument("--games", type=int, help="for each genome (default: its preset's)")
    args = parser.parse_args()
    words, rows = word_list(args), []
    cases = [case for hosts in args.hosts for case in every_loop(args.quick, hosts)]
    for case in floors(args.quick) if args.floors else cases:
        case = case._replace(games=args.games)
        figures = launch(case, words)
        result = figures.pop("result")
        if args.floors:
            same = launch(case._replace(kill=True), words)["result"] == result
            figures["a worker killed"] = "the same result" if same else "ANOTHER RESULT"
        waits = f"{case.wait * 2 / 11:.2g} to {case.wait * 20 / 11:.2g}"
        row = {name: getattr(case, name) for name in ("loop", "genomes", "workers", "hosts")}
        rows.append(row | {"wait, s": waits if case.uneven else case.wait} | figures)
        print(rows[-1], file=sys.stderr)
    print(machine(), markdown(pd.DataFrame(rows, dtype=object)), sep="\n\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["--case"]:
        fields, listed = json.loads(Path("case.json").read_text())
        Path("figures.json").write_text(json.dumps(run_case(Case(*fields), listed)))
    else:
        main()
