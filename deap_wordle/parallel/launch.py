"""Running a user's SCOOP script, in place of ``python -m scoop``."""

import os
import runpy
import signal
import traceback
from collections.abc import Callable, Sequence

from deap_wordle.errors import InputError
from deap_wordle.parallel.commands import ONE_THREAD
from deap_wordle.parallel.errors import WorkerError
from deap_wordle.parallel.hosts import Host
from deap_wordle.parallel.jobs import job_hosts
from deap_wordle.parallel.pool import run_with_workers


def launch(
    script: str | os.PathLike[str],
    args: Sequence[str],
    *,
    workers: int | None,
    hosts: Sequence[Host] | None = None,
    notify: Callable[[str], None],
) -> int:
    """Run ``script`` as this process's ``__main__``, with workers behind ``scoop.futures``.

    Returns the exit status that ``python script`` would give, unless the script raises
    ``SystemExit``. It takes over the process: ``sys.argv`` and the rest stay as it leaves them.
    An ``InputError``, whether the script's or about it or a host, is left to the caller.
    """
    argv = [os.fspath(script), *args]
    if not os.path.isfile(script):
        raise InputError(f"{argv[0]}: no such script")
    if workers is None and not (hosts := hosts or job_hosts(None, notify)):
        raise InputError("launch needs -n N, or --hosts FILE, outside a SLURM, PBS or SGE job")
    os.environ.update(ONE_THREAD)  # For the libraries that the script has yet to load.
    return run_with_workers(
        lambda _: _run_script(argv[0]), workers=workers, hosts=hosts, notify=notify, argv=argv
    )


def _run_script(script: str) -> int:
    try:
        runpy.run_path(script, run_name="__main__")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (InputError, WorkerError):  # One line says it all.
        raise
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != script:  # Skip our own frames.
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        return 1
    return 0
