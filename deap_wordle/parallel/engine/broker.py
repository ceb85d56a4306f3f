"""SCOOP's broker, made to outlive its workers."""

import os
import pickle
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import zmq
from scoop.broker import brokerzmq
from scoop.broker.brokerzmq import INIT, REPLY, REQUEST, STATUS_DONE, TASK

from deap_wordle.parallel.channel import WorkerError, socket_files

MAX_KILLS = 3
MAIN = b"main"  # The main process's address.
_SUPERVISION_INTERVAL = 20  # Milliseconds.


@dataclass
class _Task:
    id: bytes
    payload: zmq.Frame
    owner: bytes
    kills: int = 0


class Broker:
    """Stands in for the stock broker's socket, to track each task.

    ``run`` serves, and calls ``supervise`` at short intervals, until that raises.
    """

    _due = 0.0

    def __init__(self, sockets: str, supervise: Callable[[], None]) -> None:
        self._stock = brokerzmq.Broker(*[f"ipc://{path}" for path in socket_files(sockets)])
        for path in socket_files(sockets):
            os.chmod(path, 0o600)
        self._socket = self._stock.task_socket
        self._stock.task_socket = self
        self._socket.router_mandatory = 0  # Or sending to a dead worker would raise.
        self._supervise = supervise
        self._inbox: deque[list[Any]] = deque()
        self._tasks: dict[bytes, _Task] = {}
        self._retries: deque[_Task] = deque()
        self._lost: set[bytes] = set()
        self.connected: set[str] = set()
        self.serving: set[str] = set()
        self.run: Callable[[], None] = self._stock.run

    def forget(self, worker: str, cause: str | None = None) -> None:
        """Take back a lost worker's tasks. With a ``cause`` of death, they may have killed it.

        Such a task is retried by the next worker that asks for one. That spares the main process,
        and idle workers that died at the same moment cannot count against it.
        """
        address = worker.encode()
        self._lost.add(address)
        if address in self._stock.available_workers:
            self._stock.available_workers.remove(address)
        for task_id in self._stock.assigned_tasks.pop(address, set()) & self._tasks.keys():
            task = self._tasks[task_id]
            task.kills += cause is not None
            if not task.kills:
                self._deal(task)
            elif task.kills < MAX_KILLS:
                self._retries.append(task)
            else:
                error = WorkerError(f"a task killed {task.kills} workers in a row; {cause}")
                del self._tasks[task_id]
                self.send_multipart([task.owner, REPLY, task.id, pickle.dumps((None, error))])

    def release_retries(self) -> None:
        """Let anyone run the tasks that wait for a retry, for when no new worker is on its way."""
        while self._retries:
            self._deal(self._retries.popleft())

    def _deal(self, task: _Task) -> None:
        self._inbox.append([task.owner, TASK, task.id, task])

    # The three methods below are the socket, as the stock broker uses it.

    def poll(self, timeout: int) -> bool:
        if not self._inbox and time.monotonic() >= self._due:
            self._supervise()
            self._due = time.monotonic() + _SUPERVISION_INTERVAL / 1000
        if not self._inbox and self._socket.poll(_SUPERVISION_INTERVAL):
            self._accept(self._socket.recv_multipart(copy=False))
        return bool(self._inbox)

    def recv_multipart(self) -> list[Any]:
        return self._inbox.popleft()

    def send_multipart(self, frames: list[Any]) -> None:
        task = frames[-1]
        if isinstance(task, _Task):  # Its owner still has the arguments.
            frames = [frames[0], TASK, task.id, b"" if frames[0] == task.owner else task.payload]
        self._socket.send_multipart(frames, copy=False)

    def _accept(self, frames: list[zmq.Frame]) -> None:
        sender = frames[0].bytes
        kind = frames[1].bytes
        if sender in self._lost:  # Its tasks were dealt again, and must count once.
            return
        message: list[Any] = [
            frame if index == 3 and kind in (TASK, REPLY) else frame.bytes  # Spare a large copy.
            for index, frame in enumerate(frames)
        ]
        if kind in (TASK, REPLY, STATUS_DONE):  # Future.done() hands a task back.
            self._stock.assigned_tasks[sender].discard(message[2])
            self._tasks.pop(message[2], None)
        if kind == TASK:
            message[3] = self._tasks[message[2]] = _Task(*message[2:])
            idle = self._stock.available_workers
            if MAIN in idle:  # It has more tasks to send.
                idle.remove(MAIN)
                idle.append(MAIN)
        elif kind == INIT:
            self.connected.add(sender.decode())
        elif kind == REQUEST and sender != MAIN:
            self.serving.add(sender.decode())
            if self._retries:
                task = self._retries.popleft()
                self._stock.unassigned_tasks.appendleft((task.id, task))
        self._inbox.append(message)
