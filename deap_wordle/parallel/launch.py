from deap_wordle.parallel.pool import launch as launch  # FORWARD
