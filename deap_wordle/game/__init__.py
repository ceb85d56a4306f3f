"""Rules, words, feedback, the bundled lists and the baseline solvers."""
