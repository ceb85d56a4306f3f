"""Breed neural networks that play Wordle, with DEAP."""
