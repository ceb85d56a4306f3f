"""Running a user's SCOOP script, in place of ``python -m scoop``."""

import os
import runpy
import signal
import sys
import traceback
from collections.abc import Callable, Sequence

from deap_wordle.errors import InputError
from deap_wordle.parallel.commands import ONE_THREAD
from deap_wordle.parallel.hosts import Host, place_workers
from deap_wordle.parallel.pool import can_start_workers
from deap_wordle.parallel.usage import Usage


def launch(
    script: str | os.PathLike[str],
    args: Sequence[str],
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    notify: Callable[[str], None],
) -> int:
    """Run ``script`` as this process's ``__main__``, with workers behind ``scoop.futures``.

    Returns the exit status that ``python script`` would give. The script takes over the process:
    ``sys.argv``, ``sys.path`` and the environment stay as it leaves them.

    Raises:
        InputError: If the script is missing or a host cannot be used.
    """
    argv = [os.fspath(script), *args]
    if not os.path.isfile(script):
        raise InputError(f"{argv[0]}: no such script")
    placement = place_workers(workers, hosts)
    if not can_start_workers(notify):
        return _run_script(argv)

    from deap_wordle.parallel.origin import run_as_origin  # It imports only on Linux.

    os.environ.update(ONE_THREAD)  # For the libraries that the script has yet to load.
    return run_as_origin(
        lambda _: _run_script(argv), placement, notify=notify, usage=Usage(), argv=argv
    )


def _run_script(argv: list[str]) -> int:
    sys.argv = list(argv)
    sys.path.insert(0, os.path.dirname(os.path.realpath(argv[0])))
    try:
        runpy.run_path(argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != argv[0]:  # Skip our own frames.
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        return 1
    return 0
