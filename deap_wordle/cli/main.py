"""The `deap-wordle` command: runs a subcommand, and turns its failures into exit statuses."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from deap_wordle.errors import InputError
from deap_wordle.parallel.errors import WorkerError
from deap_wordle.runs.signals import Interrupted, on_signals


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may hold anything
    with on_signals(_stop):  # loading NumPy takes long enough for a Ctrl-C
        from deap_wordle.cli.arguments import parse_arguments

        args = parse_arguments(argv)
    try:
        if args.command == "launch":  # the script's exceptions and signals are its own
            return int(args.run(args))
        atexit.register(gc.freeze)  # collecting the plotting libraries at exit takes half a second
        with on_signals(_stop):
            args.run(args)
            sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), 2)
    except WorkerError as error:
        return _fail(str(error), 1)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (OSError, MemoryError) as error:
        if args.command == "launch":
            raise
        return _fail(_system_message(error), 1)
    return 0


def _stop(number: int) -> None:
    raise Interrupted(number)


def _system_message(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


def _fail(message: str, status: int) -> int:
    print("deap-wordle: error:", *message.splitlines(), file=sys.stderr)
    return status
