"""The network, embeddings, batched play and model files."""
