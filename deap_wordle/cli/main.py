"""The `deap-wordle` command: runs a subcommand, and turns its failures into exit statuses."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from deap_wordle.errors import InputError, is_users_fault, path_message
from deap_wordle.parallel.channel import WorkerError
from deap_wordle.runs.notices import drop_output, tell_user
from deap_wordle.runs.signals import Interrupted, on_signals


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may hold anything
    try:
        return _run(argv)
    finally:
        _drop_unwritable_output()


def _run(argv: Sequence[str] | None) -> int:
    with on_signals(_stop):  # loading NumPy takes long enough for a Ctrl-C
        from deap_wordle.cli.arguments import parse_arguments

        args = parse_arguments(argv)
    try:
        if args.command == "launch":  # the script's exceptions and signals are its own
            return int(args.run(args))
        atexit.register(gc.freeze)  # collecting the plotting libraries at exit takes half a second
        with on_signals(_stop):
            status = args.run(args)
            sys.stdout.flush()
    except InputError as error:
        return _fail(str(error), 2)
    except WorkerError as error:
        return _fail(str(error), 1)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 141
    except (OSError, MemoryError) as error:
        if args.command == "launch":
            raise
        if isinstance(error, OSError) and error.filename and is_users_fault(error):
            return _fail(path_message(error, error.filename), 2)
        return _fail(_system_message(error), 1)
    return int(status or 0)


def _open_closed_streams() -> None:
    """Put the null device in their places, or the next files that we open would take them."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            null = open(os.devnull, mode, encoding="utf-8", errors="replace")  # noqa: SIM115
            os.set_inheritable(null.fileno(), True)
            setattr(sys, name, null)


def _drop_unwritable_output() -> None:
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            drop_output(stream)


def _stop(number: int) -> None:
    raise Interrupted(number)


def _system_message(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; close other programs, or ask for less"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        tell_user(" ".join(["deap-wordle: error:", *message.splitlines()]))
    return status
