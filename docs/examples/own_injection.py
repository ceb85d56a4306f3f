"""Write an injection method: a new word borrows the tail of the known word most like it."""

import deap_wordle as dw


def inject_nearest(individual, words):
    def nearest(word):
        matches = [dw.feedback(known, word).count("G") for known in individual.words]
        return matches.index(max(matches))

    individual.add_words(words, individual.tails[[nearest(word) for word in words]])
    return (individual,)


for name, inject in ("nearest", inject_nearest), ("raw", dw.inject_raw):
    toolbox = dw.make_toolbox(dw.bundled_words()[::30], seed=1)
    toolbox.register("inject", inject)
    population = toolbox.population(n=9)
    _, logbook = dw.ea_curriculum(population, toolbox, 8, verbose=False, schedule={8: 60})
    print(f"{name}: {logbook[8]['wins_kept']:.0%} of the wins on old words are kept")
