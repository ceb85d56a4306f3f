import os
import re
import signal
import subprocess
import sys

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.pool import launch
from tests.parallel.launcher import REFUSED, launch_command
from tests.parallel.namespaces import private_machine
from tests.parallel.processes import PATIENCE, processes_marked, wait_for

pytestmark = pytest.mark.usefixtures("mark")

DEAP_SCRIPT = """
    import random, sys, time
    from deap import algorithms, base, creator, tools
    from scoop import futures

    random.seed(1)
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Individual", list, fitness=creator.Fitness)

    def count_ones(individual):
        time.sleep(0.001)
        return (sum(individual),)

    if __name__ == "__main__":
        random.seed(2)
        toolbox = base.Toolbox()
        toolbox.register("map", futures.map)
        toolbox.register("evaluate", count_ones)
        toolbox.register("mate", tools.cxTwoPoint)
        toolbox.register("mutate", tools.mutFlipBit, indpb=0.1)
        toolbox.register("select", tools.selTournament, tournsize=3)
        population = [creator.Individual(random.choices([0, 1], k=30)) for _ in range(20)]
        algorithms.eaSimple(population, toolbox, 0.5, 0.5, 4, verbose=False)
        print([individual.fitness.values for individual in population], sys.argv[1:])
"""

SQUARES_SCRIPT = """
    from scoop import futures

    def square(number):
        return number * number

    if __name__ == "__main__":
        print(sum(futures.map(square, range(30))))
"""


def run(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("workers", [1, 3])
def test_a_deap_script_gives_its_serial_result(tmp_path, workers):
    launched = run(launch_command(tmp_path, DEAP_SCRIPT, "-n", "a b", workers=workers))
    source = (tmp_path / "script.py").read_text().replace("from scoop import futures", "")
    serial = run([sys.executable, "-c", source.replace("futures.map", "map"), "-n", "a b"])
    assert (launched.returncode, launched.stderr) == (0, "")
    assert launched.stdout == serial.stdout


@pytest.mark.slow
def test_a_deap_script_gives_the_same_under_stock_scoop(tmp_path):
    launched = run(launch_command(tmp_path, DEAP_SCRIPT, workers=2))
    with private_machine() as machine:
        stock = machine.run([sys.executable, "-m", "scoop", "-n", "2", "script.py"], cwd=tmp_path)
    assert launched.stdout
    assert launched.stdout in stock.stdout


def test_the_rest_of_scoops_interface_works(tmp_path):
    (tmp_path / "neighbour.py").write_text("OFFSET = 100\n")
    source = """
        import dataclasses, operator, os, pathlib, time
        from scoop import futures, shared
        import neighbour

        FOLDER = pathlib.Path(__file__).parent

        @dataclasses.dataclass
        class Box:
            value: int

        def boxed(main):
            if os.getpid() != main and not (FOLDER / "died").exists():
                (FOLDER / "died").touch()
                os._exit(1)  # Its replacement must catch up on the constants.
            while not (FOLDER / "died").exists():
                time.sleep(0.01)
            return Box(shared.getConst("extra", timeout=60) + neighbour.OFFSET)

        def fibonacci(n):
            return n if n < 2 else sum(futures.map(fibonacci, [n - 1, n - 2]))

        if __name__ == "__main__":
            shared.setConst(extra=5)
            assert list(futures.map(boxed, [os.getpid()] * 2)) == [Box(105)] * 2
            assert list(futures.map(lambda x: x + 1, range(20))) == list(range(1, 21))
            assert futures.submit(fibonacci, 9).result() == 34
            assert futures.mapReduce(abs, operator.add, range(-9, 0)) == 45
            assert sorted(futures.map_as_completed(abs, range(9))) == list(range(9))
            done, _ = futures.wait([futures.submit(abs, -n) for n in range(5)])
            assert len(done) == 5
            print("all well")
    """
    done = run(launch_command(tmp_path, source, workers=2))
    assert done.stdout == "all well\n", done.stderr


AS_IN_SCOOP = """
    import pathlib, scoop
    from scoop import futures, logger, shared

    def touch(name):
        logger.info("touching %s", name)
        pathlib.Path(__file__).with_name(name).touch()

    if __name__ == "__main__":
        kept, dropped = futures.submit(touch, "kept"), futures.submit(touch, "dropped")
        assert dropped.cancel() and dropped.cancelled()
        kept.result()
        assert not kept.cancel() and not kept.cancelled()
        shared.setConst(step=2)
        assert list(futures.map(lambda x: x + 1, [1, 2], timeout=60)) == [2, 3]
        assert list(futures.map(lambda x: x * shared.getConst("step", 60), [1, 2])) == [2, 4]
        print(scoop.IS_RUNNING, scoop.SIZE, scoop.MAIN_MODULE == __file__)
"""
ON_WINDOWS = """
import sys, types
sys.modules["fcntl"] = None
from deap_wordle.parallel import pool
pool.sys = types.SimpleNamespace(platform="win32")
sys.exit(pool.launch(sys.argv[1], [], workers=2, notify=print))
"""


@pytest.mark.parametrize("linux", [True, False])
def test_cancel_and_the_logger_work_as_in_scoop(tmp_path, linux):
    command = launch_command(tmp_path, AS_IN_SCOOP, workers=2)
    done = run(command if linux else [sys.executable, "-c", ON_WINDOWS, command[-1]])
    alone = "workers need Linux; running in one process\nTrue 1 True\n"
    assert done.stdout == ("True 2 True\n" if linux else alone), done.stderr
    assert re.fullmatch(r"\[.*\] script +INFO +touching kept\n", done.stderr)
    assert (tmp_path / "kept").exists() and not (tmp_path / "dropped").exists()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("futures.map(adder(1), [1])", r"adder.<locals>.<lambda>.* with def at the top level"),
        ("while 1: list(futures.map(guarded, [1, 2]))", r"'guarded'.* outside the __main__ guard"),
    ],
)
def test_what_cannot_reach_a_worker_is_one_line(tmp_path, statement, message):
    source = f"""
        from scoop import futures

        def adder(n):
            return lambda x: x + n

        if __name__ == "__main__":
            def guarded(x): pass
            {statement}
    """
    done = run(launch_command(tmp_path, source, workers=2))
    assert done.returncode == REFUSED
    assert re.fullmatch(f".*{message}.*\n", done.stderr)


def test_a_scripts_input_error_is_one_line_and_status_2(tmp_path):
    (tmp_path / "script.py").write_text("import deap_wordle as dw\ndw.read_words('absent.txt')")
    done = run([sys.executable, "-m", "deap_wordle", "launch", "-n", "1", tmp_path / "script.py"])
    assert done.returncode == 2
    assert re.fullmatch(r"deap-wordle: error: absent.txt.*\n", done.stderr)


def test_starting_scoop_looks_up_no_name():
    source = """
import socket
socket.getfqdn = socket.gethostbyname_ex = socket.gethostbyaddr = socket.getaddrinfo = None
import deap_wordle.parallel.engine.controller
assert socket.getfqdn is None
"""
    done = run([sys.executable, "-c", source])
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("statement", "status", "message"),
    [
        ("raise SystemExit(7)", 7, ""),
        ("raise SystemExit('bad news')", 1, "bad news"),
        ("list(futures.map(divide, [0] * 4))", 1, "in divide"),
        ("(", 1, "SyntaxError"),
    ],
)
def test_the_exit_status_is_the_scripts(tmp_path, statement, status, message):
    source = f"""
        from scoop import futures

        def divide(number):
            return 1 / number

        if __name__ == "__main__":
            {statement}
    """
    done = run(launch_command(tmp_path, source, workers=2))
    assert done.returncode == status
    assert message in done.stderr


def test_the_main_process_finishes_if_workers_cannot_import_the_script(tmp_path):
    source = f"\n    assert __name__ == '__main__', 'main only'{SQUARES_SCRIPT}"
    done = run(launch_command(tmp_path, source, workers=2))
    assert (done.returncode, done.stdout) == (0, "8555\n")
    assert done.stderr.count("AssertionError: main only") <= 1


def test_ctrl_c_reaches_the_main_process_alone(tmp_path):
    source = """
        import pathlib, signal, sys, time
        from scoop import futures

        def nap(number):
            time.sleep(0.01)
            return number

        if __name__ == "__main__":
            caught = []
            signal.signal(signal.SIGINT, lambda *_: caught.append(1))
            pathlib.Path(sys.argv[1]).touch()
            while len(caught) < 20:
                assert list(futures.map(nap, range(8))) == list(range(8))
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            print("saved")
    """
    command = launch_command(tmp_path, source, tmp_path / "running", workers=3)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            wait_for((tmp_path / "running").exists, "the script")
            wait_for(
                lambda: os.killpg(process.pid, signal.SIGINT) or process.poll() is not None,
                "the script's end",
            )
        finally:
            process.kill()
        assert process.communicate() == (b"saved\n", b"")
    assert process.returncode == 0


def test_a_missing_script_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py"):
        launch(tmp_path / "absent.py", [], workers=2, notify=print)


@pytest.mark.slow
def test_ten_launches_in_a_row(tmp_path, mark):
    command = launch_command(tmp_path, SQUARES_SCRIPT, workers=3)
    for _ in range(10):
        done = run(command)
        assert (done.returncode, done.stdout, done.stderr) == (0, "8555\n", "")
        assert not processes_marked(mark)
