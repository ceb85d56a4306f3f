from deap_wordle.policy.games import random_starts as random_starts  # FORWARD
