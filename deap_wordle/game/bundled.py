from deap_wordle.game.words import bundled_words as bundled_words  # FORWARD
from deap_wordle.game.words import wide_words as wide_words  # FORWARD
from deap_wordle.game.words import word_commonness as word_commonness  # FORWARD
