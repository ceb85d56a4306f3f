"""The results of a study of format 1, which named neither their run nor the words of their test."""

from typing import Any

from deap_wordle.runs.description import digest_of_words
from deap_wordle.runs.folder import RunFolder


def upgrade_result(values: dict[str, Any], run: RunFolder) -> dict[str, Any]:
    """Its champion was tested on the answers that it knew, whatever the run's list."""
    champion = run.read_champion()
    answers = digest_of_words(sorted(champion.words[place] for place in champion.answers))
    return {"answers": answers, "known_words": values.get("words")} | values


def was_tested_in_part(run: RunFolder) -> bool:
    """Whether such a result leaves out words that its run never reached."""
    champion = run.read_champion()
    return bool(champion.vocabulary.lacks(run.read_words(champion.rules)))


def is_run_of(run: RunFolder, arm: str, seed: int, description: dict[str, Any]) -> bool:
    """Whether a run has its arm's name and its seed, which a function is free to ignore."""
    about = run.read_about()
    same_seed = about["run"].get("seed") == seed or "function" in description
    return about.get("label") == arm and same_seed
