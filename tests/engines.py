"""Stand-ins for a parallel `map`, in this process."""

import pickle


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
