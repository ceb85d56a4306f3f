"""Swap in a mutation: letter-tied steps whose size evolves with the genome."""

import deap_wordle as dw


def mutate_adaptive(individual):
    rng = dw.random_stream()  # the loop's stream, so one seed still gives one run
    individual.sigma = getattr(individual, "sigma", 0.5) * rng.lognormal(0, 0.3)
    return dw.mutate_tied(individual, sigma=(individual.sigma, individual.sigma))


toolbox = dw.make_toolbox(dw.bundled_words()[::10], seed=1)
toolbox.register("mutate", mutate_adaptive)
population, logbook = dw.ea_curriculum(toolbox.population(n=16), toolbox, ngen=10)

card = dw.evaluate_model(dw.choose_champion(population))
print(f"wins: {card.own_opener.win_rate:.0%}, random opener {card.random_opener.win_rate:.0%}")
