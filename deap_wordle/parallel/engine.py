"""SCOOP 0.7.2.0, mended. All use of its private API is here.

SCOOP's broker still deals out the tasks, and its controller still runs them. What changes:

- Every message goes through the broker's socket files. Stock workers listen on all interfaces.
- A process asks for one task, and only when it is idle. Stock ones hoard several.
- The broker keeps a task until its result is in, and deals it again if its worker is lost. That
  replaces the stock heartbeat thread, which races with the main thread on one socket.
"""

import copy
import importlib.machinery
import importlib.util
import pickle
import socket
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import scoop
import zmq
from scoop import _control, _types, futures, shared
from scoop._comm import scoopzmq
from scoop.broker import brokerzmq
from scoop.broker.brokerzmq import INIT, REPLY, REQUEST, STATUS_DONE, TASK

from deap_wordle.parallel.errors import WorkerError
from deap_wordle.parallel.plan import Sockets
from deap_wordle.parallel.usage import Usage

T = TypeVar("T")

MAX_KILLS = 3
_ORIGIN = b"origin"
_SCRIPT_MODULE = "SCOOP_WORKER"  # The origin's SCOOP takes this name to mean __main__.

parallel_map: Callable[..., Any] = futures.map


@dataclass
class _Task:
    id: bytes
    owner: bytes
    payload: zmq.Frame
    kills: int = 0


class Broker:
    """SCOOP's broker, with this object standing in for its socket to track each task."""

    def __init__(self, sockets: Sockets) -> None:
        self._stock = brokerzmq.Broker(f"ipc://{sockets['tasks']}", f"ipc://{sockets['constants']}")
        self._socket, self._stock.task_socket = self._stock.task_socket, self
        self._socket.router_mandatory = 0  # Or sending to a dead worker would raise.
        self._poller = zmq.Poller()
        self._poller.register(self._socket, zmq.POLLIN)
        self._inbox: deque[list[Any]] = deque()
        self._tasks: dict[bytes, _Task] = {}
        self._suspects: deque[_Task] = deque()
        self._lost: set[bytes] = set()
        self.connected: set[str] = set()
        self.serving: set[str] = set()

    def run(self, supervise: Callable[[], None], wake_on: int, interval: float) -> None:
        """Serve until ``supervise`` raises.

        It is called when the descriptor ``wake_on`` is readable, when a worker connects, and at
        least every ``interval`` seconds.
        """
        self._supervise, self._wake_on, self._interval = supervise, wake_on, interval
        self._due = 0.0
        self._poller.register(wake_on, zmq.POLLIN)
        self._stock.run()

    def forget(self, worker: str, *, cause: str | None = None) -> None:
        """Take back a lost worker's tasks. With a ``cause`` of death, they become suspects.

        A suspect waits for the next worker that asks for a task. That spares the origin, and
        idle workers that died at the same moment cannot count against it.
        """
        address = worker.encode()
        self._lost.add(address)
        if address in self._stock.available_workers:
            self._stock.available_workers.remove(address)
        for task_id in self._stock.assigned_tasks.pop(address, set()) & self._tasks.keys():
            task = self._tasks[task_id]
            task.kills += cause is not None
            if not task.kills:
                self._inbox.append([task.owner, TASK, task.id, task])
            elif task.kills < MAX_KILLS:
                self._suspects.append(task)
            else:
                error = WorkerError(f"a task killed {task.kills} workers in a row; {cause}")
                del self._tasks[task_id]
                self._socket.send_multipart([task.owner, REPLY, task.id, _dumps((None, error))])

    def release_suspects(self) -> None:
        """Let anyone run the suspects, for when no new worker is on its way."""
        while self._suspects:
            task = self._suspects.popleft()
            self._inbox.append([task.owner, TASK, task.id, task])

    # The three methods below are the socket, as the stock broker uses it.

    def poll(self, timeout: int) -> bool:
        ready = dict(self._poller.poll(0 if self._inbox else int(self._interval * 1000)))
        if not self._inbox and (self._wake_on in ready or time.monotonic() >= self._due):
            self._due = time.monotonic() + self._interval
            self._supervise()
        if not self._inbox and self._socket in ready:
            self._accept(self._socket.recv_multipart(copy=False))
        return bool(self._inbox)

    def recv_multipart(self) -> list[Any]:
        return self._inbox.popleft()

    def send_multipart(self, frames: list[Any]) -> None:
        if isinstance(task := frames[-1], _Task):
            # A task's owner still has the arguments.
            payload = b"" if frames[0] == task.owner else task.payload
            frames = [frames[0], TASK, task.id, payload]
        self._socket.send_multipart(frames, copy=False)

    def _accept(self, frames: list[zmq.Frame]) -> None:
        sender, kind = frames[0].bytes, frames[1].bytes
        if sender in self._lost:  # Its tasks were dealt again, and must count once.
            return
        message: list[Any] = [
            frame if index == 3 and kind in (TASK, REPLY) else frame.bytes  # Spare a large copy.
            for index, frame in enumerate(frames)
        ]
        if kind == TASK:
            task_id, payload, owner = message[2:]
            self._stock.assigned_tasks[sender].discard(task_id)  # Future.done() hands tasks back.
            message[3] = self._tasks[task_id] = _Task(task_id, owner, payload)
        elif kind in (REPLY, STATUS_DONE):
            self._stock.assigned_tasks[sender].discard(message[2])
            self._tasks.pop(message[2], None)
        elif kind == INIT:
            self.connected.add(sender.decode())
            self._due = 0.0
        elif kind == REQUEST and sender != _ORIGIN:
            self.serving.add(sender.decode())
            if self._suspects:
                task = self._suspects.popleft()
                self._stock.unassigned_tasks.appendleft((task.id, task))
        self._inbox.append(message)


class _Communicator(scoopzmq.ZMQCommunicator):  # type: ignore[misc]
    def __init__(self, sockets: Sockets, usage: Usage, broker_lives: Callable[[], bool]) -> None:
        self.usage = usage
        self.asked = False
        self.dealt = None
        self.ZMQcontext = zmq.Context()
        self.infoSocket = self._connect(zmq.SUB, sockets["constants"])
        self.infoSocket.subscribe(b"")
        self.socket = self._connect(zmq.DEALER, sockets["tasks"])
        self.poller = zmq.Poller()
        self.poller.register(self.socket, zmq.POLLIN)
        self.poller.register(self.infoSocket, zmq.POLLIN)
        shared.elements = {}
        self.socket.send_multipart([INIT, _dumps({})])
        while not self.socket.poll(1000):
            if not broker_lives():
                return
        self._constants = pickle.loads(self.socket.recv_multipart()[1])
        self.socket.recv()  # The list of other brokers.

    def _connect(self, kind: int, path: str) -> zmq.Socket[bytes]:
        connection: zmq.Socket[bytes] = self.ZMQcontext.socket(kind)
        connection.routing_id = scoop.worker
        connection.hwm = 0  # No limit, so a send never blocks.
        connection.connect(f"ipc://{path}")
        return connection

    def load_constants(self) -> None:
        """Catch up on what was shared before this worker began. It may need the script."""
        for owner, constants in self._constants.items():
            owner = pickle.loads(owner)
            for name, value in constants.items():
                name, value = pickle.loads(name), pickle.loads(value)
                shared.elements.setdefault(owner, {})[name] = value
                self.convertVariable(owner, name, value)

    def _send(self, *frames: bytes) -> None:
        self.usage.bytes_sent += sum(map(len, frames))
        self.socket.send_multipart(frames, copy=False)

    def _poll(self, timeout: int) -> bool:
        start = time.perf_counter()
        self.poller.poll(timeout)
        self.usage.waiting_seconds += time.perf_counter() - start
        self.pumpInfoSocket()
        return bool(self.socket.poll(0))

    def sendRequest(self) -> None:
        if not self.asked:
            self.asked = True
            self._send(REQUEST)

    def sendFuture(self, future: Any) -> None:
        future = copy.copy(future)
        future.greenlet, future.children, future.callback = None, {}, []
        self._send(TASK, _dumps(future.id), _dumps(future), future.id[0])

    def sendResult(self, future: Any) -> None:
        self._reply(future.id, future.resultValue, future.exceptionValue)

    def _reply(self, future_id: tuple[bytes, int], result: object, error: Any) -> None:
        try:
            payload = _dumps((result, None if error is None else _portable(error)))
        except Exception as failure:
            payload = _dumps((None, _portable(failure)))
        self._send(REPLY, _dumps(future_id), payload, future_id[0])

    def _recv(self) -> Any:
        frames = self.socket.recv_multipart(copy=False)
        self.usage.bytes_received += sum(map(len, frames))
        future_id, payload = pickle.loads(frames[1].buffer), frames[2].buffer
        own = _control.futureDict.get(future_id)
        if frames[0].bytes == REPLY:
            return None if own is None else _finished(own, payload)
        self.asked, self.dealt = False, future_id
        if not payload:
            self._send(STATUS_DONE, _dumps(future_id))
            return own
        try:
            return pickle.loads(payload)
        except Exception as error:
            self._reply(future_id, None, error)
            return None

    def shutdown(self) -> None:
        self.ZMQcontext.destroy(linger=0)


class _Queue(_types.FutureQueue):  # type: ignore[misc]
    """Holds only the task that the broker dealt, so no process sits on work that others lack."""

    def __init__(self, sockets: Sockets, usage: Usage, broker_lives: Callable[[], bool]) -> None:
        self.movable: deque[Any] = deque()
        self.ready: deque[Any] = deque()
        self.inprogress: set[Any] = set()
        self.lowwatermark = self.highwatermark = 0  # With timelen(), no asking ahead.
        self.socket = _Communicator(sockets, usage, broker_lives)
        self._broker_lives = broker_lives
        self._alone = False
        self._started: Any = None

    def timelen(self, queue: object) -> int:
        return 0

    def append(self, future: Any) -> None:
        if self._alone or future.isDone or future.id == self.socket.dealt:
            super().append(future)
        else:
            self.socket.sendFuture(future)

    def askForPreviousFutures(self) -> None:
        """SCOOP calls this before each wait, when the queue is empty."""
        if self._broker_lives():
            self.socket.sendRequest()
        else:
            self._alone = True
            self.updateQueue()
            waiting = _control.futureDict.values()
            self.movable = deque(f for f in waiting if f.greenlet is None and not f.isDone)

    def pop(self) -> Any:
        try:
            error = self.settle_last_task()
            if scoop.IS_ORIGIN and isinstance(error, KeyboardInterrupt):
                raise error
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

    def settle_last_task(self) -> BaseException | None:
        """Count its time, and return its exception unless that has been delivered."""
        task, self._started = self._started, None
        if task is None or not task.isDone:
            return None
        self.socket.usage.task_seconds += task.executionTime
        return task.exceptionValue if task.index is None else None


def run_origin(
    job: Callable[[], T],
    *,
    sockets: Sockets,
    size: int,
    usage: Usage,
    broker_lives: Callable[[], bool],
) -> T:
    """Call ``job`` as SCOOP's root future, and leave SCOOP as it was found.

    Once ``broker_lives()`` is false, this process runs the remaining tasks itself.
    """
    results: list[T] = []
    errors: list[BaseException] = []

    def root() -> None:
        try:
            results.append(job())
        except BaseException as error:  # SCOOP would print it and exit.
            errors.append(error)

    queue = _join(_ORIGIN, size, sockets, usage, broker_lives)
    start = time.perf_counter()
    try:
        futures._startup(root)
    finally:
        usage.job_seconds = time.perf_counter() - start
        queue.settle_last_task()
        queue.shutdown()
        _control.futureDict.clear()
        _control.execQueue = _control.current = futures._controller = None
        scoop.IS_RUNNING = False
        sys.modules.pop(_SCRIPT_MODULE, None)
    if errors:
        raise errors[0]
    return results[0]


def run_worker(name: str, *, sockets: Sockets, size: int, script: str | None) -> None:
    """Run tasks for ever, with ``script`` imported to stand for the origin's ``__main__``."""
    queue = _join(name.encode(), size, sockets, Usage(), broker_lives=lambda: True)
    if script is not None:
        loader = importlib.machinery.SourceFileLoader(_SCRIPT_MODULE, script)
        spec = importlib.util.spec_from_file_location(_SCRIPT_MODULE, script, loader=loader)
        assert spec is not None
        module = importlib.util.module_from_spec(spec)
        sys.modules["__main__"] = sys.modules[_SCRIPT_MODULE] = module
        loader.exec_module(module)
    queue.socket.load_constants()
    futures._startup(None)


def _join(
    name: bytes, size: int, sockets: Sockets, usage: Usage, broker_lives: Callable[[], bool]
) -> _Queue:
    scoop.worker, scoop.SIZE, scoop.IS_ORIGIN, scoop.IS_RUNNING = name, size, name == _ORIGIN, True
    # SCOOP shares a bound method's object once, and never sees it change. Pickle it each time.
    futures.ismethod = lambda _: False
    _control.execQueue = queue = _Queue(sockets, usage, broker_lives)
    return queue


def _finished(future: Any, reply: memoryview) -> Any:
    future = copy.copy(future)
    future.isDone = True
    try:
        future.resultValue, future.exceptionValue = pickle.loads(reply)
    except Exception as error:
        future.exceptionValue = error
    return future


def _portable(error: BaseException) -> BaseException:
    """A copy of ``error`` that survives pickling, with its traceback as a note."""
    trace = "".join(traceback.format_exception(error)).rstrip()
    try:
        twin: BaseException = pickle.loads(_dumps(error))
    except Exception:
        twin = RuntimeError(f"{type(error).__name__}: {error}")
    twin.add_note(f"\nRaised in a worker on {socket.gethostname()}:\n{trace}")
    return twin


def _dumps(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
