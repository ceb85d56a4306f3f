"""A finished run's champion on the run's whole list, and on further lists."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from deap_wordle.evolution.champion import sample_answers
from deap_wordle.evolution.shards import inject_words
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.words import Vocabulary
from deap_wordle.networks.attention.network import Attention
from deap_wordle.operators.context import Purpose, seeded
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import Scorecard, evaluate_model
from deap_wordle.runs.fingerprints import package_fingerprint
from deap_wordle.studies.folder import Result, Slot
from deap_wordle.studies.measures import HOLDOUT
from deap_wordle.studies.word_lists import answers_digest
from deap_wordle.workflows.adapt import adapt


def score_run(slot: Slot, toolbox: Toolbox, word_lists: Mapping[str, Vocabulary]) -> Result:
    """The result of the run that `toolbox` made."""
    champion, progress = slot.run.read_champion(toolbox.network), slot.run.read_progress()
    assert progress is not None
    # A run whose last shard never came must not have an easier test than the others.
    whole = _taught(champion, toolbox, toolbox.vocabulary)
    answers = [whole.words[place] for place in whole.answers]
    card = _play(whole, answers, toolbox.hard)
    others = {}
    for name, words in word_lists.items():
        if isinstance(whole.network, Attention) and name != HOLDOUT:
            player = adapt(whole, words.words, rules=replace(words.rules, turns=whole.rules.turns))
        else:
            player = _taught(whole, toolbox, words)
        others[name] = _scores(_play(player, words.words, toolbox.hard), words.words)
    return Result(
        **_scores(card, answers),
        two_random_win_rate=card.two_random_guesses.win_rate,
        words=len(answers),
        known_words=len(champion.answers),
        gradients=card.gradients,
        random_legal_win_rate=card.control["own_opener"].win_rate if card.control else None,
        generation=progress.generation,
        code=package_fingerprint(),
        others=others,
        owner=slot.owner(),
    )


def _play(model: Model, answers: Sequence[str], hard: bool) -> Scorecard:
    """Every answer, or of a very long list a sample that all runs share."""
    places = sample_answers(len(answers), np.random.default_rng(0))
    sample = answers if len(places) == len(answers) else np.sort(answers)[places].tolist()
    return evaluate_model(model, sample, hard=hard)


def _scores(card: Scorecard, answers: Iterable[str]) -> dict[str, Any]:
    return {
        "answers": answers_digest(answers),
        "win_rate": card.own_opener.win_rate,
        "random_opener_win_rate": card.random_opener.win_rate,
        "mean_guesses": card.own_opener.mean_guesses,
    }


def _taught(model: Model, toolbox: Toolbox, words: Vocabulary) -> Model:
    """The model with these words too, by the run's own injection, which may be what is studied."""
    missing = model.vocabulary.lacks(words.words)
    guess_only = model.guess_only.difference(words.words) | words.guess_only
    vocabulary = Vocabulary.of([*model.words, *missing], guess_only, model.rules)
    if vocabulary == model.vocabulary:
        return model
    with seeded(toolbox.seed, Purpose.CHAMPION):
        return inject_words(toolbox, toolbox.from_model(model), vocabulary)
