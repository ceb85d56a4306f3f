"""Teach the hardest words first, on two workers. If it is killed, running it again resumes.

deap-wordle launch -n 2 hardest_first.py
"""

from scoop import futures

import deap_wordle as dw


class HardestFirst(dw.Curriculum):
    def shard(self, progress):
        if progress.generation % 5:
            return []
        lost = "".join(word for word, share in progress.losses.items() if share > 0.2)
        return sorted(progress.waiting, key=lambda word: -sum(map(lost.count, word)))[:100]


if __name__ == "__main__":  # every worker imports this file
    toolbox = dw.make_toolbox(dw.bundled_words()[::6], seed=1, games=48)
    toolbox.register("map", futures.map)
    options = {"curriculum": HardestFirst(), "recorder": dw.Recorder("runs/hardest")}
    dw.ea_curriculum(toolbox.population(n=16), toolbox, 25, **options)
    print(dw.load_run("runs/hardest").shards.groupby("generation").head(3))
