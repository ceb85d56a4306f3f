"""The two kinds of arm, and the scoring of their champions.

An arm holds all that it needs, so it can run on a host that has none of our files.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.evolution.champion import playoff_size
from deap_wordle.evolution.curricula import words_to_teach
from deap_wordle.evolution.evaluation import inject_words
from deap_wordle.evolution.settings import Settings, override
from deap_wordle.evolution.state import State
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.rules import Rules
from deap_wordle.game.words import Vocabulary, name_some
from deap_wordle.networks.attention.network import Attention
from deap_wordle.older_formats import EARLIER_DEFAULTS
from deap_wordle.operators.context import Purpose, global_generators_seeded, seeded
from deap_wordle.policy.model import Model
from deap_wordle.policy.scorecard import evaluate_model, some_answers
from deap_wordle.runs.description import Description
from deap_wordle.runs.digests import Digests, code_digests, digest_of_words, package_digest
from deap_wordle.runs.folder import holds_run, read_about, read_champion, read_progress
from deap_wordle.runs.recorder import Recorder
from deap_wordle.runs.settings_file import describe_settings
from deap_wordle.studies.folder import Result, StudyRun
from deap_wordle.studies.measures import HOLDOUT, list_column
from deap_wordle.studies.study_file import WORD_LISTS, arm_setting
from deap_wordle.typing import Notify, Values, Words
from deap_wordle.wordfiles.forms import AUTO, Reading
from deap_wordle.wordfiles.wordlists import load_other_words, load_words
from deap_wordle.workflows.inputs import read_inputs
from deap_wordle.workflows.teach import adapt
from deap_wordle.workflows.train import resume, toolbox_for, train


class SettingsArm:
    """Runs of `train`."""

    def __init__(
        self,
        given: Values,
        test_words: Values,
        holdout: float | None,
        test_every: int | None,
        notify: Notify,
    ) -> None:
        values = dict(arm_setting(*item) for item in {"test_every": test_every, **given}.items())
        lists = {key: values.pop(key) for key in WORD_LISTS if isinstance(values.get(key), list)}
        values = {key: value for key, value in values.items() if value is not None}
        settings = Settings(**values)
        for note in settings.notes():
            notify(note)
        self.inputs = read_inputs(settings, notify, **lists)
        #: The further lists on which its champions are scored.
        self.word_lists = {HOLDOUT: self._hold_out(holdout)} if holdout else {}
        self.settings = self.inputs.complete(settings)
        earlier = override(EARLIER_DEFAULTS.get(settings.preset, {}), values)
        self._earlier = self.inputs.complete(Settings(**earlier))
        network = toolbox_for(self.settings, self.inputs).network
        rules = None if isinstance(network, Attention) else self.inputs.rules  # it takes any list
        self.word_lists |= _read_lists(test_words, notify, settings.reading(), rules)

    def _hold_out(self, share: float) -> list[str]:
        """Take a share of the answers out of the inputs, even as guesses.

        The choice follows from the words alone, so that all arms and seeds agree.
        """
        inputs = self.inputs
        count = round(share * len(inputs.words))
        if not 0 < count < len(inputs.words):
            raise InputError(f"a holdout of {share} does not split {len(inputs.words):,} answers")
        held = set(np.random.default_rng(0).permutation(sorted(inputs.words))[:count].tolist())
        known = sorted(held.intersection(inputs.from_model.words)) if inputs.from_model else []
        if known:
            raise InputError(
                f"the starting model knows {name_some(known, 3)} of the held-out words: "
                "give test_words that it has not seen, in place of holdout"
            )
        for name in WORD_LISTS:
            listed = getattr(inputs, name)
            if listed:  # an order or guesses with no words left mean the same as the answers
                rest: Any = [word for word in listed if word not in held] or self.inputs.words
                self.inputs = replace(self.inputs, **{name: rest})
        return sorted(held)

    def describe(self, run: StudyRun) -> Description:
        """The run that it would record.

        An arm that an earlier release began keeps the defaults which its preset had then.
        """
        for settings in self._earlier, self.settings:
            full = replace(settings, seed=run.seed)
            now = describe_settings(full, self.inputs, toolbox_for(full, self.inputs))
            if not Description.read(run.folder).diff(now):
                self.settings = settings
                break
        return now

    def train(self, run: StudyRun) -> Toolbox:
        """Start the run, or go on with it. Returns a toolbox like the run's."""
        settings = replace(self.settings, seed=run.seed, out=run.folder, label=run.arm)
        if not holds_run(run.folder):
            train(settings, quiet=True, inputs=self.inputs)
        elif not run.is_done():
            resume(run.folder, quiet=True)
        return toolbox_for(settings, self.inputs)


class _Described(BaseException):
    """Ends a user's function at its loop, whatever exceptions that function catches."""


class _ArmRecorder(Recorder):
    """Records the arm's function too, so that the run's folder knows if it has been edited."""

    code: Digests
    only_describes: bool
    description: Description

    def describe(self, fresh: State, toolbox: Toolbox) -> Description:
        self.description = super().describe(fresh, toolbox)
        self.description.code |= self.code
        if self.only_describes:
            raise _Described
        return self.description


class FunctionArm:
    """Runs of the user's function, which takes the seed and a `Recorder` for its loop."""

    def __init__(
        self,
        function: Any,
        test_words: Values,
        holdout: float | None,
        test_every: int | None,
        notify: Notify,
    ) -> None:
        if holdout:
            raise InputError(
                "a function chooses its own words, so holdout cannot reach them: leave some out "
                'in the function, and give them as test_words={"unseen": words}'
            )
        self.function = function
        self.test_every = test_every
        self.word_lists = _read_lists(test_words, notify, Reading())
        self.code = code_digests({"its function": function})

    def describe(self, run: StudyRun) -> Description:
        """The run that it would record. Its code does not show what it reads from files."""
        return self._call(run, only_describes=True).description

    def train(self, run: StudyRun) -> Toolbox:
        """Start the run, or go on with it. Returns its toolbox."""
        return self._call(run, only_describes=run.is_done()).toolbox

    def _call(self, run: StudyRun, *, only_describes: bool) -> _ArmRecorder:
        recorder = _ArmRecorder(run.folder, label=run.arm, notify=str, test_every=self.test_every)
        recorder.code = self.code
        recorder.only_describes = only_describes
        # DEAP's operators draw from the global generators, which hold whatever ran here before.
        with global_generators_seeded(run.seed), suppress(_Described):
            self.function(run.seed, recorder)
        if not hasattr(recorder, "description"):
            raise InputError("it recorded no run: pass recorder= to its loop")
        return recorder


Arm = SettingsArm | FunctionArm


def _read_lists(
    sources: Values, notify: Notify, reading: Reading, rules: Rules | None = None
) -> dict[str, list[str]]:
    """Files or the words themselves, under `rules`, or else under those that each implies."""
    length = reading.length if reading.skip_invalid else None  # it picks words from a dictionary
    free = replace(reading, column=None, length=length or AUTO, alphabet=AUTO)
    lists = {}
    for name, source in sources.items():
        if not isinstance(source, Path):
            lists[name] = list(Vocabulary.of(source, rules=rules or Rules.of(source)).words)
        elif rules:
            lists[name] = load_other_words(source, reading.under(rules), notify).words
        else:
            lists[name] = load_words(source, free, notify).words
    return lists


def answers_digest(answers: Words) -> str:
    """Equal for two lists of the same words, in any order."""
    return digest_of_words(sorted(answers))


def lacks_a_score(result: Result, arm: Arm) -> bool:
    """Whether a finished run's champion has yet to play one of its lists."""
    return not result.tested_on["win_rate"] or any(
        result.tested_on.get(list_column("words", name)) != answers_digest(words)
        for name, words in arm.word_lists.items()
    )


def score_run(run: StudyRun, toolbox: Toolbox, word_lists: Mapping[str, list[str]]) -> Result:
    """Play the champion of the run that `toolbox` made, on its own list and on further ones."""
    progress = read_progress(run.folder)
    # The user's own loop may have been left by `break`.
    if not (
        progress and (progress.finished or read_about(run.folder)["run"]["search"] == "own loop")
    ):
        raise InputError("its run did not finish")
    champion: Any = read_champion(run.folder, toolbox.network, toolbox.rules.marking)
    # A run whose last shard never came must not have an easier test than the others.
    whole = _taught(champion, toolbox, words_to_teach([champion], toolbox.vocabulary)[0])
    lists = {"": whole.vocabulary.answer_words, **word_lists}
    values: Values = {"known_words": len(champion.answers)}
    tested_on = {}
    for name, words in lists.items():
        player = _player(whole, toolbox, name, words)
        sample = some_answers(words, playoff_size(len(words)))  # which all runs share
        card = evaluate_model(player, sample, hard=toolbox.hard)
        scores = {
            "win_rate": card.own_opener.win_rate,
            "random_opener_win_rate": card.random_opener.win_rate,
            "two_random_win_rate": card.two_random_guesses.win_rate,
            "mean_guesses": card.own_opener.mean_guesses,
            "words": len(words),
            "trained_words": len(words) - len(champion.vocabulary.lacks(words)),
            "gradients": card.gradients,
            "random_legal_win_rate": card.control and card.control["own_opener"].win_rate,
        }
        for score, value in scores.items():
            values[list_column(score, name)] = value
            tested_on[list_column(score, name)] = answers_digest(words)
    return Result(run.identity(), package_digest(), values, tested_on)


def _player(model: Model, toolbox: Toolbox, name: str, words: list[str]) -> Model:
    """The model for a list.

    Held-out answers join the words of training. On `test_words`, every kind of network chooses
    among those words alone, so that all arms have one task.
    """
    rules = model.rules
    if name in ("", HOLDOUT):
        return _taught(model, toolbox, model.vocabulary.plus(words))
    if not isinstance(model.network, Attention):
        return _taught(model, toolbox, Vocabulary.of(words, rules=rules))
    return adapt(model, words, rules=rules if all(map(rules.is_word, words)) else None)


def _taught(model: Model, toolbox: Toolbox, words: Vocabulary) -> Model:
    """The model with just these words, by the run's own injection, which may be what is studied."""
    if words == model.vocabulary:
        return model
    with seeded(toolbox.seed, Purpose.CHAMPION):
        return inject_words(toolbox, toolbox.from_model(model), words)
