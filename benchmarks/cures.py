"""Why the default champion loses games, and whether any cure without gradients helps.

Each seed's default population goes on for as many more games under each cure. The control is
more of the same. Finished seeds are kept in --out, so the same command resumes.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from common import QUICK, breed, make_parser, markdown, run_jobs, scores, spread, word_list
from deap import cma

import deap_wordle as dw
from deap_wordle.encodings.tied import move_ties, tie_count
from deap_wordle.game.words import Vocabulary
from deap_wordle.operators.context import loop_step
from deap_wordle.policy.advice import fitting_words
from deap_wordle.policy.games import fresh_games, join_games, opened_games
from deap_wordle.runs.settings import Settings
from deap_wordle.workflows.train import toolbox_for

Population = list[dw.Genome]


def why_lost(model: dw.Model) -> Counter[str]:
    """Each game lost with the own opener, under the first cause that fits."""
    causes: Counter[str] = Counter()
    for answer in np.array(model.words)[dw.play_games(model, model.words) == 7].tolist():
        grid = dw.play_game(model, answer)
        guesses = [guess for guess, _ in grid]
        greens = [
            (t, i) for t, (_, colours) in enumerate(grid) for i in range(5) if colours[i] == "G"
        ]
        misfits = [g for t, g in enumerate(guesses) if g not in fitting_words(model, grid[:t])]
        if any(later[i] != answer[i] for t, i in greens for later in guesses[t + 1 :]):
            causes["a green ignored"] += 1
        elif sum(colours.count("G") >= 3 for _, colours in grid) >= 3 and not misfits:
            causes["a family, every guess consistent"] += 1
        elif any(sorted(guess) == sorted(answer) for guess in misfits):
            causes["an anagram twin"] += 1
        elif misfits and any(len(set(word)) < 5 for word in (answer, *misfits)):
            causes["an inconsistent guess, with repeated letters"] += 1
        else:
            causes["another inconsistent guess" if misfits else "too few letters found"] += 1
    return causes


def evolve(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    return dw.ea_curriculum(population, toolbox, ngen, verbose=False, islands=4)[0]


def adaptive_steps(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    def mutate(individual: Any) -> tuple[dw.Genome]:
        individual.sigma = getattr(individual, "sigma", 0.5) * dw.random_stream().lognormal(0, 0.3)
        return dw.mutate_tied(individual, sigma=(individual.sigma, individual.sigma))

    toolbox.register("mutate", mutate)
    return evolve(population, toolbox, ngen)


def cma_es(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    """DEAP's CMA-ES on the tied values, around the champion."""
    centre, known = dw.choose_champion(population), len(toolbox.words)
    strategy = cma.Strategy(np.zeros(tie_count()), 0.4, lambda_=len(population))
    point = type("Point", (list,), {})

    def genome(step: Sequence[float]) -> dw.Genome:
        individual: dw.Genome = toolbox.clone(centre)
        move_ties(individual, np.array(step))
        return individual

    rng = np.random.default_rng(toolbox.seed)
    for _ in range(ngen + 1):
        with loop_step(rng, toolbox.games(known, rng)):
            points = strategy.generate(point)
            population = [genome(step) for step in points]
            for step, individual in zip(points, population, strict=True):
                individual.fitness.values = toolbox.evaluate(individual)
                step.fitness = individual.fitness
        strategy.update(points)
    mean = genome(strategy.centroid)
    mean.fitness.values = (np.inf,)  # so that it is among the finalists
    return [mean, *population]


def free_weights(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    """Beside the tied steps, single weights of the head and single tail values move."""

    def mutate(individual: dw.Genome) -> tuple[dw.Genome]:
        rng = dw.random_stream()
        for values in individual.layers["head"].weight[:78], individual.tails:
            places = tuple(rng.integers(size, size=40) for size in values.shape)
            values[places] += rng.normal(0, 0.05, 40)
        return dw.mutate_tied(individual)

    toolbox.register("mutate", mutate)
    return evolve(population, toolbox, ngen)


def _keep_turns(toolbox: dw.Toolbox) -> None:
    def evaluate(individual: Any) -> tuple[float]:
        individual.outcome = outcome = dw.play_generation(individual)
        return (outcome.classic_score + 0.5 * outcome.colour_credit,)

    toolbox.register("evaluate", evaluate)


def aimed_mutation(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    """The tails of the words guessed in a parent's lost games take random steps."""

    def mutate(individual: Any) -> tuple[dw.Genome]:
        words = np.unique(individual.outcome.guesses[individual.outcome.turns == 7, 2:])
        individual.tails[words] += dw.random_stream().normal(0, 0.02, (len(words), 38))
        return dw.mutate_tied(individual)

    _keep_turns(toolbox)
    toolbox.register("mutate", mutate)
    return evolve(population, toolbox, ngen)


def lexicase(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    def select(individuals: Sequence[Any], k: int) -> Population:
        turns, chosen = np.array([individual.outcome.turns for individual in individuals]), []
        for _ in range(k):  # a lexicographic sort on shuffled games is lexicase selection
            chosen.append(individuals[np.lexsort(dw.random_stream().permutation(turns.T))[0]])
        return chosen

    _keep_turns(toolbox)
    toolbox.register("select", select)
    return evolve(population, toolbox, ngen)


@cache
def _hardness(vocabulary: Vocabulary) -> Any:
    """One more than the number of words that differ from each word in one letter."""
    patterns = [[w[:i] + "_" + w[i + 1 :] for i in range(5)] for w in vocabulary.words]
    counts = Counter(pattern for own in patterns for pattern in own)
    return np.array([sum(counts[pattern] for pattern in own) - 4.0 for own in patterns])


def hard_words(population: Population, toolbox: dw.Toolbox, ngen: int) -> Population:
    """Answers are drawn in proportion to the size of their family."""
    weight, usual = _hardness(population[0].vocabulary), toolbox.games

    def games(known: int, rng: np.random.Generator) -> dw.Games:
        answers = rng.choice(known, len(usual(known, rng).answers), p=weight / weight.sum())
        fresh, opened = np.split(answers, [len(answers) // 3])
        return join_games(fresh_games(fresh), opened_games(opened, known, rng))

    toolbox.register("games", games)
    return evolve(population, toolbox, ngen)


CURES: dict[str, Callable[[Population, dw.Toolbox, int], Population]] = {
    "more of the same": evolve,
    "self-adaptive steps": adaptive_steps,
    "CMA-ES on the ties": cma_es,
    "free weights and tails": free_weights,
    "mutation aimed at lost games": aimed_mutation,
    "more games on hard words": hard_words,
    "lexicase selection": lexicase,
}


def one_seed(words: list[str], settings: Settings, ngen: int) -> dict[str, Any]:
    champion, population, _ = breed(words, settings)
    rows = {"the default champion": scores(champion)}
    for name, cure in CURES.items():
        toolbox = toolbox_for(settings, words)
        toolbox.seed += 1000  # new games, not those of the first generations again
        rows[name] = scores(dw.choose_champion(cure(list(population), toolbox, ngen)))
    return {"causes": why_lost(champion), "rows": rows}


def main() -> None:
    args = make_parser(__doc__, resumable="cures").parse_args()
    words = word_list(args)
    sizes: dict[str, Any] = QUICK if args.quick else {}
    jobs = {
        f"seed-{seed}": (words, Settings(seed=seed, **sizes), 2 if args.quick else 25)
        for seed in range(1, args.seeds + 1)
    }
    results = run_jobs(one_seed, jobs, args.out / "jobs", args.jobs).values()
    causes = sum((Counter(result["causes"]) for result in results), Counter())
    print(markdown(pd.DataFrame(causes.most_common(), columns=["cause", "games lost"])))
    runs = pd.DataFrame(
        {"cure": name} | row for one in results for name, row in one["rows"].items()
    )
    print(
        markdown(
            runs.astype({"guesses": float}).groupby("cure", sort=False).agg(spread).reset_index()
        )
    )


if __name__ == "__main__":
    main()
