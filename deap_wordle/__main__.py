"""`python -m deap_wordle`."""

import sys

from deap_wordle.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
