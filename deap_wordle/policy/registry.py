from deap_wordle.policy.network import AbsentNetwork as AbsentNetwork  # FORWARD
from deap_wordle.policy.network import NetworkChoice as NetworkChoice  # FORWARD
from deap_wordle.policy.network import choose_network as choose_network  # FORWARD
from deap_wordle.policy.network import default_network as default_network  # FORWARD
from deap_wordle.policy.network import new_network as new_network  # FORWARD
