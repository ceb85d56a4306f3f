"""A small network for any rules, which attends to its own word embeddings."""
