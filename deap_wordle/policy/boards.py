from deap_wordle.policy.games import Boards as Boards  # FORWARD
