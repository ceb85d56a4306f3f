"""The scripts that recorded the samples of format 3. Running one again resumes its folder."""

from deap import tools

import deap_wordle as dw

WORDS = dw.bundled_words()[::100][:20]


class LongestWaitFirst(dw.Curriculum):
    """Every second call gives the last five waiting words. Lost answers are played more."""

    calls = 0

    def shard(self, progress):
        self.calls += 1
        return [] if self.calls % 2 else sorted(progress.waiting)[-5:]

    def weights(self, progress):
        return [1 + progress.losses[word] for word in progress.answers]

    def get_state(self):
        return {"calls": self.calls}

    def set_state(self, state):
        self.calls = state["calls"]


def curriculum(folder, generations):
    """A curriculum of its own, statistics and a hall of fame."""
    toolbox, best = dw.make_toolbox(WORDS, seed=4, start_words=10, games=16), tools.HallOfFame(1)
    stats = tools.Statistics(lambda one: one.fitness.values[0])
    stats.register("best", max)
    population, logbook = dw.ea_curriculum(
        toolbox.population(n=4),
        toolbox,
        generations,
        stats,
        best,
        verbose=False,
        curriculum=LongestWaitFirst(),
        recorder=dw.Recorder(folder, label="Own curriculum"),
    )
    return population, logbook, best


def attention(folder, search, generations):
    """All that can be is left to the preset."""
    toolbox = dw.make_toolbox(WORDS, preset="attention", seed=1)
    options = {"strategy": dw.make_search(search, toolbox, 4, 2), "recorder": dw.Recorder(folder)}
    dw.ea_curriculum(toolbox.population(n=4), toolbox, generations, verbose=False, **options)


def steps():
    return 1.0, 2.0


def bold(seed, recorder):
    toolbox = dw.make_toolbox(WORDS, seed=seed, games=16)
    toolbox.register("mutate", dw.mutate_tied, sigma=steps())
    dw.ea_curriculum(toolbox.population(n=2), toolbox, 2, verbose=False, recorder=recorder)


def study(folder, seeds):
    """An arm of settings, and an arm that is a function."""
    settings = {"words": WORDS, "preset": "attention", "games": 16, "population": 2}
    arms = {"attention": settings | {"generations": 2}, "bold": bold}
    return dw.run_study(arms, folder, seeds=seeds, verbose=False)
