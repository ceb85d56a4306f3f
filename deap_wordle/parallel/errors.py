from deap_wordle.parallel.channel import WorkerError as WorkerError  # FORWARD
