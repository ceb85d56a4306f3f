"""A process's connection to the broker: what it sends, and how that is pickled."""

import copy
import pickle
import socket
import traceback
from collections.abc import Callable
from typing import Any

import scoop
import zmq
from scoop import _control, shared
from scoop._comm import scoopzmq
from scoop._comm.scoopzmq import REPLY, REQUEST, STATUS_DONE, TASK

from deap_wordle.errors import InputError

_REMEDY = "define functions with def at the top level, outside the __main__ guard"


class Connection(scoopzmq.ZMQCommunicator):  # type: ignore[misc]
    """SCOOP's communicator, without its TCP ports. With no ``sockets``, there is no broker."""

    asked = False
    dealt = None  # The id of the latest task that the broker sent.

    def __init__(self, sockets: str | None, broker_lives: Callable[[], bool]) -> None:
        self.broker_lives = broker_lives
        self.alone = sockets is None
        self.ZMQcontext = zmq.Context()
        self.poller = zmq.Poller()
        stem = f"ipc://{sockets}" if sockets else "inproc://nowhere"
        self.infoSocket = self._connect(zmq.SUB, f"{stem}.constants")
        self.infoSocket.subscribe(b"")
        self.socket = self._connect(zmq.DEALER, f"{stem}.tasks")
        shared.elements = {}

    def _connect(self, kind: int, address: str) -> zmq.Socket[bytes]:
        connection = self.ZMQcontext.socket(kind)
        connection.routing_id = scoop.worker
        connection.hwm = 0  # No limit, so a send never blocks.
        connection.reconnect_ivl = 10  # Milliseconds. The broker may still be starting.
        connection.connect(address)
        self.poller.register(connection, zmq.POLLIN)
        return connection

    def load_constants(self) -> None:
        """Read the answer to ``INIT``: what was shared before this worker began."""
        for owner, constants in pickle.loads(self.socket.recv_multipart()[1]).items():
            for name, value in constants.items():
                self._store(*map(pickle.loads, (owner, name, value)))
        self.socket.recv()  # The list of other brokers.

    def _store(self, owner: bytes, name: str, value: object) -> None:
        shared.elements.setdefault(owner, {})[name] = value
        self.convertVariable(owner, name, value)

    def sendVariable(self, name: str, value: object) -> None:
        if self.broker_lives():
            super().sendVariable(name, value)
        else:  # SCOOP would wait for ever to hear it back.
            self._store(scoop.worker, name, value)

    def send(self, *frames: bytes) -> None:
        if not self.alone:
            self.socket.send_multipart(frames, copy=False)

    def sendRequest(self) -> None:
        if not self.asked:
            self.asked = True
            self.send(REQUEST)

    def sendFuture(self, future: Any) -> None:
        if not self.alone:
            self.send(*task_message(future))

    def sendResult(self, future: Any) -> None:
        self._reply(future.id, future.resultValue, future.exceptionValue)

    def _reply(self, future_id: tuple[bytes, int], result: object, error: Any) -> None:
        try:
            payload = _dumps((result, None if error is None else _portable(error)))
        except Exception as failure:
            payload = _dumps((None, _portable(failure)))
        self.send(REPLY, _dumps(future_id), payload, future_id[0])

    def _poll(self, timeout: int) -> bool:
        if self.alone:
            return False
        ready = dict(self.poller.poll(timeout))
        if self.infoSocket in ready:
            self.pumpInfoSocket()
        return self.socket in ready

    def _recv(self) -> Any:
        kind, pickled_id, payload = self.socket.recv_multipart(copy=False)[:3]
        future_id = pickle.loads(pickled_id.buffer)
        own = _control.futureDict.get(future_id)
        if kind.bytes == REPLY:
            return own and _finished(own, payload.buffer)
        self.asked = False
        self.dealt = future_id
        if not payload:
            self.send(STATUS_DONE, pickled_id.bytes)
            return own
        try:
            return pickle.loads(payload.buffer)
        except Exception as error:
            self._reply(future_id, None, InputError(f"on a worker: {error!r}; {_REMEDY}"))
        return None

    def shutdown(self) -> None:
        self.ZMQcontext.destroy(linger=0)


def task_message(future: Any) -> list[bytes]:
    """The frames that hand a future to the broker."""
    future = copy.copy(future)
    future.greenlet, future.children, future.callback = None, {}, []
    return [TASK, _dumps(future.id), _dumps(future), future.id[0]]


def _finished(future: Any, reply: memoryview) -> Any:
    try:
        future.resultValue, future.exceptionValue = pickle.loads(reply)
    except Exception as error:
        future.exceptionValue = error
    future.isDone = True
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
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"{error}: workers can take only what pickle can; {_REMEDY}") from error
