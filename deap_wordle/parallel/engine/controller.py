"""SCOOP's controller, run in the main process or as a worker."""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any

import scoop
from scoop import _control, _types, futures
from scoop._comm.scoopzmq import INIT

from deap_wordle.parallel.engine import utils
from deap_wordle.parallel.engine.broker import MAIN
from deap_wordle.parallel.engine.connection import Connection, task_message
from deap_wordle.typing import Function

_SCRIPT_MODULE = "SCOOP_WORKER"  # In the main process, SCOOP reads this as __main__.
_stock_create_future = futures._createFuture
_lambdas: set[Any] = set()


class _Queue(_types.FutureQueue):  # type: ignore[misc]
    """Holds only the task that the broker dealt, so no process sits on work that others lack.

    As in stock SCOOP, the newest future also stays until the next, and can be cancelled.
    """

    lowwatermark = highwatermark = 0  # With timelen(), no asking ahead.
    _newest: tuple[Any, list[bytes]] | None = None
    _started: Any = None

    def __init__(self, connection: Connection, takes_tasks: bool = True) -> None:
        self.movable: deque[Any] = deque()
        self.ready: deque[Any] = deque()
        self.inprogress: set[Any] = set()
        self.socket = connection
        self._takes_tasks = takes_tasks

    def timelen(self, queue: object) -> int:
        return 0

    def append(self, future: Any) -> None:
        if self.socket.alone or future.isDone or future.id == self.socket.dealt:
            super().append(future)
        else:
            self._send_newest()
            self._newest = future, task_message(future)
            self.movable.append(future)

    def _send_newest(self) -> None:
        newest = self._newest
        self._newest = None
        if newest and newest[0] in self.movable:
            self.movable.remove(newest[0])
            self.socket.send(*newest[1])

    def updateQueue(self) -> None:
        self._send_newest()
        super().updateQueue()

    def askForPreviousFutures(self) -> None:
        """SCOOP calls this before each wait, when the queue is empty."""
        if not self.socket.broker_lives():
            self.updateQueue()
            self.socket.alone = True
            waiting = _control.futureDict.values()
            self.movable = deque(f for f in waiting if f.greenlet is None and not f.isDone)
        elif self._takes_tasks:
            self.socket.sendRequest()

    def pop(self) -> Any:
        last = self._started
        self._started = None
        try:
            stop = last.exceptionValue if last and last.index is None else None
            if scoop.IS_ORIGIN and isinstance(stop, KeyboardInterrupt | SystemExit):
                raise stop
            future = super().pop()
        except (KeyboardInterrupt, SystemExit) as stop:
            # A signal handler raised this. The job must see it, and now, as in a plain map.
            job = next(iter(_control.futureDict.values()), None)
            if job is None or not scoop.IS_ORIGIN:
                raise
            future = _types.Future(job.id, None)
            future.isDone, future.index, future.exceptionValue = True, 0, stop
            future._delete()
        self._started = None if future.isDone else future
        return future


def _create_future(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """SCOOP shares a method's object or a lambda's bare code once, under its address."""
    bare = isfunction(function) and not (function.__closure__ or function.__defaults__)
    if bare and function.__name__ == "<lambda>" and not _control.execQueue.socket.alone:
        _lambdas.add(function)  # So that no other gets its address.
    else:
        function = partial(function)  # Pickled each time, as it is then.
    return _stock_create_future(function, *args, **kwargs)


def map_as_finished(function: Function, *iterables: Iterable[Any]) -> Iterator[Any]:
    """Each result as it comes, and only then the first exception of a task."""
    pending = futures._mapFuture(function, *iterables)
    errors = []
    while pending:
        with suppress(Exception):  # Its future keeps it.
            next(futures.as_completed(pending))
        for future in [future for future in pending if future.isDone]:
            pending.remove(future)
            future._delete()
            if future.exceptionValue is None:
                yield future.resultValue
            else:
                errors.append(future.exceptionValue)
                future.exceptionValue = None  # Or SCOOP would raise it in the next wait.
    if errors:
        raise errors[0]


def run_main(
    job: Function,
    argv: Sequence[str],
    long_tasks: bool,
    sockets: str | None = None,
    broker_lives: Callable[[], bool] = lambda: False,
    size: int = 1,
) -> Any:
    """Call ``job`` with a map, as SCOOP's root future, and leave SCOOP as it was found.

    Once ``broker_lives()`` is false, this process runs the remaining tasks itself.
    """

    def root() -> tuple[Any, BaseException | None]:
        try:
            return job(map_as_finished if long_tasks else futures.map), None
        except BaseException as error:  # SCOOP would print it and exit.
            return None, error

    _set_up(MAIN, size, argv)
    _control.execQueue = _Queue(Connection(sockets, broker_lives), takes_tasks=not long_tasks)
    try:
        result, error = futures._startup(root)
    finally:
        _control.execQueue.shutdown()
        _control.futureDict.clear()
        _control.execQueue = _control.current = futures._controller = None
        scoop.IS_RUNNING = False
        scoop.SIZE = 1
        sys.modules.pop(_SCRIPT_MODULE, None)
    if error is not None:
        raise error
    return result


def run_worker(sockets: str, size: int, argv: Sequence[str], name: str) -> None:
    """Run tasks for ever, with any script imported as ``__main__``."""
    _set_up(name.encode(), size, argv)
    connection = Connection(sockets, broker_lives=lambda: True)
    _control.execQueue = _Queue(connection)
    connection.send(INIT, pickle.dumps({}))
    connection.socket.poll()  # Be known to the broker before the script can fail.
    if argv:
        module = sys.modules["__main__"] = sys.modules[_SCRIPT_MODULE] = ModuleType(_SCRIPT_MODULE)
        module.__file__ = script = argv[0]
        exec(compile(Path(script).read_bytes(), script, "exec"), vars(module))
    connection.load_constants()  # They may need the script.
    futures._startup(None)


def _set_up(name: bytes, size: int, argv: Sequence[str]) -> None:
    scoop.worker, scoop.SIZE, scoop.IS_ORIGIN, scoop.IS_RUNNING = name, size, name == MAIN, True
    if argv:
        sys.argv = list(argv)
        sys.path.insert(0, os.path.dirname(os.path.realpath(argv[0])))
        scoop.MAIN_MODULE = argv[0]
        scoop.WORKING_DIRECTORY = os.getcwd()
        scoop.logger = utils.initLogging(verbosity=1)
    futures._createFuture = _create_future
