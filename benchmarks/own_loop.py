"""A user's loop and a user's `evaluate` against `ea_curriculum` and ours, with the same breeding.

Each ratio is of processor time, between runs that take turns in one process.
"""

from time import process_time

import pandas as pd
from common import machine, make_parser, markdown, ratios, word_list
from deap import algorithms, tools

import deap_wordle as dw


def vary(population, toolbox):
    parents = tools.selBest(population, 16)
    return parents + algorithms.varOr(parents, toolbox, 32, cxpb=0.5, mutpb=0.5)


def ours(toolbox, ngen):
    toolbox.register("vary", vary)
    return dw.ea_curriculum(toolbox.population(n=16), toolbox, ngen, verbose=False)[1]


def own_loop(toolbox, ngen):
    population = toolbox.population(n=16)
    for generation in dw.iter_generations(population, toolbox, ngen):
        population[:] = vary(population, toolbox)
        generation.evaluate(population)
    return generation.logbook


def own_evaluate(toolbox, ngen):
    stock = toolbox.evaluate
    toolbox.register("evaluate", lambda one: stock(one))
    return own_loop(toolbox, ngen)


def own_batch(toolbox, ngen):
    stock = toolbox.evaluate
    toolbox.register("evaluate", dw.batched(lambda ones: [stock(one) for one in ones]))
    return own_loop(toolbox, ngen)


def main() -> None:
    args = make_parser(__doc__).parse_args()
    words, rows = word_list(args), []
    ngen, rounds = (2, 1) if args.quick else (20, 3)
    for preset in "tuned", "attention":
        seconds, fitnesses = {}, set()
        for loop in [ours, own_loop, own_evaluate, own_batch] * rounds:
            toolbox, started = dw.make_toolbox(words, preset=preset, seed=1), process_time()
            fitnesses.add(loop(toolbox, ngen)[-1]["fitness_mean"])
            seconds.setdefault(loop.__name__, []).append(process_time() - started)
        table = pd.DataFrame(seconds)
        shares = table.drop(columns="ours").div(table["ours"], axis=0).apply(ratios)
        rows.append({"preset": preset, **shares, "same run": len(fitnesses) == 1})
    print(machine(), markdown(pd.DataFrame(rows)), sep="\n\n")


if __name__ == "__main__":
    main()
