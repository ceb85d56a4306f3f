"""How well a model plays, with its own opener and with a random one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from deap_wordle.errors import InputError, check_number
from deap_wordle.game.baselines import SOLVERS
from deap_wordle.game.rules import STANDARD, Rules
from deap_wordle.game.words import Ints, Vocabulary, clean_words
from deap_wordle.policy.games import Games, deal_games, join_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import known_numbers, play
from deap_wordle.policy.random_play import play_random_legal, random_starts

#: The ways in which a game starts, by the number of forced guesses.
STARTS = "own_opener", "random_opener", "two_random_guesses"

_BATCH = 8192  # games between reports of progress
_HARD_BATCH = 1024


@dataclass(frozen=True)
class Tally:
    """The result of one game for each answer."""

    #: From 0 to 1.
    win_rate: float
    #: Per win, or None if no game was won.
    mean_guesses: float | None
    #: The number of games won at each guess from "1" on, and "lost".
    distribution: dict[str, int]

    @classmethod
    def of(cls, turns: Ints, rules: Rules = STANDARD) -> "Tally":
        """The tally of games that took `turns` (games,) guesses, `rules.loss` for a loss."""
        wins = turns[turns < rules.loss]
        counts = np.bincount(turns, minlength=rules.loss + 1)[1:].tolist()
        names = [*map(str, range(1, rules.loss)), "lost"]
        mean = float(wins.mean()) if len(wins) else None
        return cls(len(wins) / len(turns), mean, dict(zip(names, counts, strict=True)))


@dataclass(frozen=True)
class Scorecard:
    """A model's results. A forced guess counts as a guess, and is never the answer."""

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
    control: dict[str, Tally] | None = None
    #: If asked for, the same three for each of the solvers, "consistent" and "entropy".
    baselines: dict[str, dict[str, Tally]] | None = None

    @property
    def tallies(self) -> dict[str, Tally]:
        """The model's three tallies, by name."""
        return {start: getattr(self, start) for start in STARTS}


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

    In hard mode the random guesses are legal, and a control plays the same games, since the mask
    is itself a help. `progress` is called with the number of games just played, of three an answer
    for each player. With `baselines`, two solvers that are told the answers play the same games, or
    on a long list a sample of them.
    """
    check_number("seed", seed, 0, whole=True)
    model.rules.check_hard(hard)
    if answers is None:
        numbers = model.answers
    else:
        numbers = known_numbers(model, list(dict.fromkeys(clean_words(answers, model.rules))))
    if not len(numbers):
        raise InputError("there are no answers to play")
    rng, tallies, control, played = np.random.default_rng(seed), {}, {}, {}
    size = _HARD_BATCH if hard else len(numbers)  # in hard mode, even drawing the games takes time
    for forced, start in enumerate(STARTS):
        own, chance, batches = [], [], []
        for some in np.array_split(numbers, -(-len(numbers) // size)):
            drawn = random_starts(model.vocabulary, some, forced, rng, hard=hard)
            drawn = deal_games(drawn, model.vocabulary, rng, numbers)
            for first in range(0, len(some), _BATCH):
                games = drawn.take(slice(first, first + _BATCH))
                batches.append(games)
                own.append(play(model, games, hard=hard).turns)
                if hard:
                    chance.append(play_random_legal(model.vocabulary, games, rng))
                if progress:
                    progress(len(games.answers))
        tallies[start] = Tally.of(np.concatenate(own), model.rules)
        played[start] = join_games(*batches)
        if hard:
            control[start] = Tally.of(np.concatenate(chance), model.rules)
    return Scorecard(
        len(numbers),
        model.traits.gradients,
        **tallies,
        guess_only=len(model.guess_only),
        hard=bool(hard),
        control=control or None,
        baselines=solver_tallies(model.vocabulary, played, rng, hard, progress)
        if baselines
        else None,
    )


def solver_tallies(
    vocabulary: Vocabulary,
    played: dict[str, Games],
    rng: np.random.Generator,
    hard: bool = False,
    progress: Callable[[int], object] | None = None,
) -> dict[str, dict[str, Tally]]:
    """Each solver's tally on each named batch of games. It is told the answers of the batch."""
    tallies: dict[str, dict[str, Tally]] = {name: {} for name in SOLVERS}
    guess_only = np.flatnonzero(~vocabulary.is_answer)
    for (name, kind), (start, games) in product(SOLVERS.items(), played.items()):
        solver = kind(vocabulary, np.unique(games.answers), guess_only, rng)
        sample = rng.permutation(len(games.answers))[
            : solver.affordable_games(games.openers.shape[1])
        ]
        turns = solver.play(games.answers[sample], games.openers[sample], hard=hard)
        tallies[name][start] = Tally.of(turns, vocabulary.rules)
        if progress:
            progress(len(games.answers))
    return tallies
