"""What was designed into a run, rather than evolved."""

from deap_wordle.evolution.presets import PRESETS
from deap_wordle.reports.loading import Run, other_network


def describe_prior(run: Run) -> str:
    """Its preset's prior, and each setting that adds to that or takes its place."""
    settings, preset = run.settings, PRESETS.get(run.preset or "")
    if network := other_network(run):
        sentences = [
            f"The {network.name} network. {run.prior or 'Its class says what is designed.'}"
        ]
    elif preset is None:
        sentences = ["The record does not say what was designed."]
    elif (encoding := settings.get("encoding", preset.encoding)) != preset.encoding:
        sentences = [f"The {run.preset} preset, but the {encoding} encoding says what is designed."]
    else:
        sentences = [f"The {run.preset} preset. {run.prior}"]
    if settings.get("injection") == "spelled" or settings.get("inject") == "inject_spelled":
        sentences.append("The tails of new words are spelled too, which is a designed prior.")
    if settings.get("start_words") == "all":
        sentences.append("There are no shards, so all the words are first words.")
    if "from_model" in settings or "from_model_sha256" in settings:
        sentences.append("It started from a saved model, with all that was designed into that.")
    return " ".join(sentences)
