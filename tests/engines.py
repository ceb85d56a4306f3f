"""Stand-ins, in this process, for a parallel `map` and for a recorder."""

import pickle
from contextlib import nullcontext


class PicklingMap:
    """As a pool would: on copies, and out of order. It counts the bytes that it sends."""

    def __init__(self):
        self.sent = []

    def __call__(self, function, tasks):
        results = []
        for task in list(tasks)[::-1]:
            self.sent.append(len(data := pickle.dumps((function, task))))
            work, argument = pickle.loads(data)
            results.append(pickle.dumps(work(argument)))
        return map(pickle.loads, results[::-1])


class Keeper:
    """A recorder that keeps every generation's records."""

    genes = True

    def __init__(self):
        self.generations = []

    def recording(self, fresh, *_):
        return nullcontext(fresh)

    def record(self, state, generations):
        self.state = state
        self.generations += generations
