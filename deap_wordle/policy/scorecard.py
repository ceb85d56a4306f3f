"""How well a model plays, with its own opener and with a random one, and beside the baselines."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.baselines import solvers_for
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.policy.games import OWN, Games, deal_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import known_numbers, play
from deap_wordle.policy.trees import choose_by_scores, grow_trees
from deap_wordle.typing import Ints, Rng, Values

#: The ways in which a game starts, by the number of forced guesses.
STARTS = "own_opener", "random_opener", "two_random_guesses"
#: A game scores every word, so playing all the answers takes time in the square of their number.
SAMPLE = 2500
_LOSS_COST = 40  # in a validation, in guesses
_START_WEIGHTS = 4, 1, 1  # a model is mostly played with its own opener
NO_SOLVERS = "No solver can tell which words fit, because the marking is your own and is random."


@dataclass(frozen=True)
class Tally:
    """The result of one game for each answer."""

    #: From 0 to 1.
    win_rate: float
    #: Per win, or None if no game was won.
    mean_guesses: float | None
    #: The number of games won at each guess, from as many as there are boards, and "lost".
    distribution: dict[str, int]

    @classmethod
    def of(cls, turns: Ints, rules: Rules = STANDARD) -> "Tally":
        """The tally of games that took `turns` (games,) guesses, `rules.loss` for a loss."""
        wins = turns[turns < rules.loss]
        counts = {str(turn): int(np.sum(wins == turn)) for turn in range(rules.boards, rules.loss)}
        mean = float(wins.mean()) if len(wins) else None
        return cls(len(wins) / len(turns), mean, counts | {"lost": len(turns) - len(wins)})


#: By the way in which the games start.
Tallies = dict[str, Tally]


@dataclass(frozen=True)
class Scorecard:
    """A model's results. A forced guess counts as a guess, and is never an answer."""

    #: The number of answers played.
    words: int
    #: Whether the model was trained with gradients.
    gradients: bool
    own_opener: Tally
    random_opener: Tally
    two_random_guesses: Tally
    #: The number of the model's words that may be played and are never the answer.
    guess_only: int = 0
    #: Whether the games were in hard mode.
    hard: bool = False
    #: In hard mode, the same three tallies, by name, for a player of random legal words.
    control: Tallies | None = None
    #: If asked for, the same for each solver: "consistent", "entropy" and, in Wordle, "parts".
    baselines: dict[str, Tallies] | None = None
    #: The name of the game, such as "quordle".
    game: str = "wordle"
    #: Sentences on what was asked for and could not be measured.
    notes: tuple[str, ...] = ()
    #: A row for each game, as columns for `pandas.DataFrame`: its "start", "answers" and forced
    #: "openers", and the guesses that "model", any "control" and each solver took. A loss is one
    #: more than the turns, and a game outside a solver's sample is NaN.
    games: dict[str, list[Any]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def tallies(self) -> Tallies:
        """The model's three tallies, by name."""
        return {start: getattr(self, start) for start in STARTS}

    def as_json(self) -> Values:
        """All but `games`, as plain values."""
        values = asdict(replace(self, games={}))
        del values["games"]
        return values


def some_answers(answers: Sequence[str], most: int = SAMPLE) -> Sequence[str]:
    """The answers or, of over `most`, a sample that does not depend on their order."""
    if len(answers) <= most:
        return answers
    return list(np.random.default_rng(0).permutation(sorted(answers))[:most])


def deal_starts(
    model: Model, answers: Sequence[str] | None = None, *, seed: int = 0, hard: bool = False
) -> dict[str, Games]:
    """The games that `evaluate_model` plays, by start: one with each answer on the first board."""
    check_number("seed", seed, 0)
    model.rules.check_hard(hard)
    numbers = model.answers
    if answers is not None:
        numbers = np.array(list(dict.fromkeys(known_numbers(model, answers))), np.intp)
    if not len(numbers):
        raise InputError("there are no answers to play")
    rng = np.random.default_rng(seed)
    starts = {}
    for forced, start in enumerate(STARTS):
        games = random_starts(model.vocabulary, numbers, forced, rng, hard=hard)
        starts[start] = deal_games(games, model.vocabulary, rng, numbers)
    return starts


def evaluate_model(
    model: Model,
    answers: Sequence[str] | None = None,
    *,
    seed: int = 0,
    hard: bool = False,
    baselines: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Scorecard:
    """Play each answer, by default the model's own, after 0, 1 and 2 random guesses.

    The game is the model's. Further boards get others of the answers. In hard mode the random
    guesses are legal, and a control plays the same games, since the mask is itself a help. With
    `baselines`, solvers that are told the answers play them too, or on a long list a sample.
    `progress` is called with the number of games just played: three an answer, for the model and
    for each solver.
    """
    starts = deal_starts(model, answers, seed=seed, hard=hard)
    words = model.vocabulary
    rules = model.rules
    rng, control_rng = np.random.default_rng(seed).spawn(2)
    told = np.unique(starts["own_opener"].answers)
    progress = progress or int
    kinds = solvers_for(rules) if baselines else {}
    solvers = {name: kind(words, told, rng) for name, kind in kinds.items()}
    tallies: dict[str, Tallies] = defaultdict(dict)
    columns: dict[str, list[Any]] = defaultdict(list)
    for forced, (start, games) in enumerate(starts.items()):
        turns = {"model": play(model, games, hard=hard).turns}
        progress(len(told))
        if hard:
            turns["control"] = play_random_legal(words, games, control_rng)
        for name, solver in solvers.items():
            sample = rng.permutation(len(told))[: solver.games_a_minute(forced)]
            turns[name] = np.full(len(told), np.nan)
            turns[name][sample] = solver.play(*games.take(sample), hard)
            progress(len(told))
        columns["start"] += [start] * len(told)
        for name, numbers in ("answers", games.answers[:, None]), ("openers", games.openers):
            columns[name] += [" ".join(words.words[i] for i in row[row != OWN]) for row in numbers]
        for name, taken in turns.items():
            tallies[name][start] = Tally.of(taken[~np.isnan(taken)], rules)
            columns[name] += taken.tolist()
    return Scorecard(
        len(told),
        model.traits.gradients,
        **tallies["model"],
        guess_only=len(model.guess_only),
        hard=bool(hard),
        control=tallies.get("control"),
        baselines={name: tallies[name] for name in solvers} or None,
        game=rules.game,
        notes=(NO_SOLVERS,) if baselines and not solvers else (),
        games=dict(columns),
    )


def validation_cost(model: Model, answers: Sequence[str], odds: Any, *, hard: bool) -> float:
    """The guesses that a model takes on fixed games, each weighted by its answer's `odds` (words,).

    A loss counts heavily. Every start is played, so that memorising one tree does not pass.
    """
    costs = []
    for games in deal_starts(model, answers, hard=hard).values():
        outcome = play(model, games, hard=hard)
        costs.append(odds[games.answers] @ np.where(outcome.won, outcome.turns, _LOSS_COST))
    return float(np.dot(_START_WEIGHTS, costs))


def play_random_legal(words: Vocabulary, games: Games, rng: Rng) -> Ints:
    """The guesses (games,) of a player of any new word that hard mode allows."""
    if not games.openers.size:  # or all the games would share one random opener
        games = Games(games.answers, rng.integers(len(words), size=(len(games.answers), 1)))
    choose = partial(
        choose_by_scores, lambda _, __, played: rng.random(played.shape, np.float32), None, words
    )
    return grow_trees(choose, 1, games, words, hard=True)[0].turns
