"""Batches of games, as word numbers: how they are drawn, their boards, and their outcomes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import GREY, legal_after, tile_colours, wordle_codes
from deap_wordle.game.rules import Luck, Rules
from deap_wordle.game.words import Vocabulary
from deap_wordle.typing import Doubles, Flags, Floats, Ints, Rng

OWN = -1  # in place of a forced guess: the model picks
UNPLAYED = -1  # in place of a guess after the win
_MASKS = 64  # rows of hard mode's mask at a time


def slices(count: int, step: int) -> list[slice]:
    """The parts of `range(count)`, of `step` each but the last."""
    return [slice(start, start + step) for start in range(0, count, step)]


class Games(NamedTuple):
    """Games to play, as places in a model's `words`.

    `answers` has shape (games,), or (games, boards) if there are several. `openers` has shape
    (games, forced turns), and holds -1 where the model picks the guess. `luck` (games,) decides
    what a random marking does in each row of a game. Without it, the answers decide.
    """

    answers: Ints
    openers: Ints
    luck: Luck | None = None

    def take(self, index: Any) -> "Games":
        """Some of the games, by a slice, numbers or a mask."""
        return Games(*(part[index] for part in self if part is not None))


def fresh_games(answers: Ints) -> Games:
    """One game for each answer, with no forced guess."""
    return Games(answers, np.empty((len(answers), 0), np.intp))


def opened_games(answers: Ints, known: int, rng: Rng, *, turns: int = 1) -> Games:
    """One game for each answer, after `turns` different random guesses that are not the answer.

    The guesses come from the first `known` words. If those run out, the model picks.
    """
    taken = answers[:, None]
    for turn in range(min(turns, known - 1)):
        opener = rng.integers(known - 1 - turn, size=len(answers))
        for word in np.sort(taken).T:
            opener += opener >= word
        taken = np.column_stack([taken, opener])
    return Games(answers, taken[:, 1:])


def random_starts(
    vocabulary: Vocabulary, answers: Ints, turns: int, rng: Rng, *, hard: bool
) -> Games:
    """A game for each answer, after up to two random guesses that are legal and not the answer."""
    games = opened_games(answers, len(vocabulary), rng, turns=turns)
    if hard and games.openers.shape[1] > 1:
        for part in slices(len(answers), _MASKS):
            hidden, openers, _ = games.take(part)
            legal = legal_after(vocabulary, openers[:, :1], hidden)
            np.put_along_axis(legal, np.column_stack([openers[:, 0], hidden]), False, 1)
            drawn = np.argmax(legal * (1 + rng.random(legal.shape, np.float32)), 1)
            openers[:, 1] = np.where(legal.any(1), drawn, OWN)
    return games


def deal_games(
    games: Games,
    vocabulary: Vocabulary,
    rng: Rng,
    pool: Ints | None = None,
    odds: Doubles | None = None,
) -> Games:
    """The games with what the rules need and they lack: more boards, and a random marking's luck.

    Each game keeps its answer on the first board. The others get different answers from the
    distinct words `pool` (n,), by default all the answers, in proportion to `odds` (n,). A forced
    guess solves no board: if the pool is too small for that, the model picks in its place.
    Wordle needs nothing, and draws nothing.
    """
    answers, openers, luck = games
    rules = vocabulary.rules
    if rules.boards > 1 and answers.ndim == 1:
        pool = vocabulary.answers if pool is None else pool
        if len(pool) < rules.boards:
            raise InputError(f"{rules.game} needs {rules.boards} answers or more, not {len(pool)}")
        avoided = openers[:, : len(pool) - rules.boards]
        answers = answers[:, None]
        for _ in range(1, rules.boards):
            taken = np.hstack([answers, avoided])
            drawn = rng.choice(
                pool, (len(answers), 1), p=None if odds is None else odds / odds.sum()
            )
            # Drawn again evenly, since the odds may favour fewer words than there are boards.
            while (again := (drawn == taken).any(1)).any():
                drawn[again, 0] = rng.choice(pool, again.sum())
            answers = np.hstack([answers, drawn])
        openers = np.where((openers[..., None] == answers[:, None]).any(2), OWN, openers)
    if rules.is_random and luck is None:
        luck = rng.integers(2**64, size=len(answers), dtype=np.uint64)
    return Games(answers, openers, luck)


def games_among(games: Games, places: Ints) -> Games:
    """Games on a short list, as games on a longer one in which its words stand at `places`."""
    openers = np.where(games.openers == OWN, OWN, places[games.openers])
    return Games(places[games.answers], openers, games.luck)


def join_games(*batches: Games) -> Games:
    """Several batches as one. All of them have luck, or none has."""
    answers, openers, luck = zip(*batches, strict=True)
    turns = max(some.shape[1] for some in openers)
    padded = [
        np.pad(some, ((0, 0), (0, turns - some.shape[1])), constant_values=OWN) for some in openers
    ]
    joined = None if luck[0] is None else np.concatenate(luck)
    return Games(np.concatenate(answers), np.concatenate(padded), joined)


@dataclass(frozen=True, eq=False)
class Boards:
    """A network's input: unsolved boards with the same number of guesses, which may be none."""

    #: Each guess's letters, as places in the alphabet: shape (boards, guesses, length). In a guess
    #: that a user typed, a letter that the alphabet lacks has the place after its last.
    letters: Ints
    #: Each guess's colour code: shape (boards, guesses).
    codes: Ints
    rules: Rules
    #: In games of several boards, each board's game, rising from 0: shape (boards,).
    games: Ints | None = None

    def __len__(self) -> int:
        return len(self.letters)

    @property
    def colours(self) -> Ints:
        """0 for green, 1 for yellow and 2 for grey: shape (boards, guesses, length)."""
        return tile_colours(self.codes, self.rules.length)

    @property
    def tiles(self) -> Floats:
        """How often each board shows each tile: shape (boards, 3 colours, length, alphabet)."""
        size = len(self.rules.alphabet)
        colours = np.eye(3, dtype=np.float32)[self.colours]
        letters = np.eye(size + 1, size, dtype=np.float32)[self.letters]
        return np.einsum("bgpc,bgpl->bcpl", colours, letters, order="C")  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Outcome:
    """How a batch of games went. A game is won when all its boards are solved."""

    #: The guesses that each game took, and one more than the turns for a loss: shape (games,).
    turns: Ints
    #: Each guess as a place in the model's words, -1 after the win: shape (games, turns).
    guesses: Ints
    #: Each guess's colour code, all green once the board is solved: shape (games, turns), or
    #: (games, turns, boards) if there are several.
    codes: Ints
    #: The model's words, and then any forced guesses that it lacks.
    vocabulary: Vocabulary
    #: The games that were played.
    games: Games

    @property
    def rules(self) -> Rules:
        """The rules that the games were played by."""
        return self.vocabulary.rules

    @property
    def won(self) -> Flags:
        """Whether each game was won: shape (games,)."""
        return self.turns < self.rules.loss

    @property
    def solved(self) -> Flags:
        """Whether each board was solved by each turn, in the shape of `codes`."""
        hits = np.equal(self.guesses.T, self.games.answers.T[..., None, :])
        return np.logical_or.accumulate(hits.T, 1)

    @property
    def win_rate(self) -> float:
        """The share of games won."""
        return float(np.count_nonzero(self.won) / len(self.turns))

    @property
    def classic_score(self) -> float:
        """The published score: the mean of `(16 - turn) / 15` for a win and 0 for a loss.

        Both numbers grow by one for each turn that a game has past 12, so that every win counts.
        """
        top = max(16, self.rules.turns + 4)
        return float((top - self.turns[self.won]).sum() / ((top - 1) * len(self.turns)))

    @property
    def colour_credit(self) -> float:
        """The mean over all the rows' tiles of 1 for green and 1/2 for yellow.

        Where colours may lie, or mean something else, it counts those that Wordle would give.
        """
        codes = self.codes
        if self.rules.can_lie:
            answers = self.games.answers.T[..., None, :]
            codes = wordle_codes(self.vocabulary, self.guesses.T, answers).T * ~self.solved
        colours = tile_colours(codes, self.rules.length)
        return float(1 - colours.sum() / (GREY * colours.size))
