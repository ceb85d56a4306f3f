"""The `deap-wordle` command: runs a subcommand, and turns its failures into exit statuses."""

import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from deap_wordle.errors import FORBIDDEN, InputError, is_users_fault
from deap_wordle.parallel.channel import WorkerError
from deap_wordle.runs.signals import Interrupted, on_signals


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # or the next file that we open would take its number
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):  # a reply or a path may hold anything
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(argv)
    except InputError as error:
        return _fail(error, 2)
    except WorkerError as error:
        return _fail(error, 1)
    finally:
        for stream in sys.stdout, sys.stderr:
            try:
                stream.flush()
            except OSError:  # Python would try again at exit, and change the status
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(argv: Sequence[str] | None) -> int:
    with on_signals(_stop):  # loading NumPy takes long enough for a Ctrl-C
        from deap_wordle.cli.parser import parse_arguments
        from deap_wordle.runs.settings_file import gather_settings
        from deap_wordle.workflows.progress import notify

        args = parse_arguments(argv)
        settings = gather_settings(args.config, args.flags)
    if args.command == "launch":  # the script's exceptions, warnings and signals are its own
        return int(args.run(args, settings))
    atexit.register(gc.freeze)  # collecting the plotting libraries at exit takes half a second
    try:
        with on_signals(_stop), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: notify(f"Note: {message}")
            status = args.run(args, settings)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 141
    except MemoryError:
        return _fail("out of memory; close other programs, or ask for less", 1)
    except OSError as error:
        if error.filename and is_users_fault(error):
            remedy = "change its permissions, or choose another place"
            remedy = remedy if error.errno in FORBIDDEN else "check the path"
            return _fail(f"{error.filename}: {error.strerror}; {remedy}", 2)
        cause = error.strerror or error
        return _fail(f"{error.filename}: {cause}" if error.filename else cause, 1)
    return int(status or 0)


def _stop(number: int) -> None:
    raise Interrupted(number)


def _fail(cause: object, status: int) -> int:
    with suppress(OSError):
        print("deap-wordle: error:", *str(cause).splitlines(), file=sys.stderr)
    return status
