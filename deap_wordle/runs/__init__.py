"""Settings, checkpoints and records: the run folder."""
