from deap_wordle.policy.files import check_version as check_version  # FORWARD
from deap_wordle.policy.files import open_archive as open_archive  # FORWARD
