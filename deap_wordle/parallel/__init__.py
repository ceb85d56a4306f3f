"""All that touches SCOOP. It knows nothing of Wordle."""
