"""Playing many games at once, by merged game trees.

The policy is deterministic, so games with the same history share one node and one forward pass.
"""

from collections.abc import Sequence

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import CODES, LOSS, MAX_GUESSES, WIN, colours_of, feedback_codes
from deap_wordle.game.words import Ints, Vocabulary, clean_words, name_some
from deap_wordle.policy.blas import one_thread
from deap_wordle.policy.games import OWN, UNPLAYED, Games, Outcome, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, Network
from deap_wordle.policy.scoring import Scorer

_BATCH = 8192  # games in one tree; it bounds the memory
_SHARING = 256  # past so many nodes, it pays to encode each distinct row once
_BLOCK = 128  # states summed at a time, so that they stay in cache


def play_games(model: Model, answers: Sequence[str], openers: Sequence[str] | None = None) -> Ints:
    """The guesses that each answer took, 7 for a loss: shape (answers,).

    The model must know the answers. `openers` holds one forced first guess for each answer,
    which may be any five letters and counts as guess 1.
    """
    return _play_words(model, answers, openers)[0].turns


def play_game(model: Model, answer: str, opener: str | None = None) -> list[tuple[str, str]]:
    """One game's grid, as pairs of a guess and its colours."""
    outcome, spelling = _play_words(model, [answer], None if opener is None else [opener])
    rows = zip(outcome.guesses[0], outcome.codes[0], strict=True)
    return [(spelling.words[guess], colours_of(code)) for guess, code in rows if guess != UNPLAYED]


def _play_words(
    model: Model, answers: Sequence[str], openers: Sequence[str] | None
) -> tuple[Outcome, Vocabulary]:
    games, spelling = fresh_games(known_numbers(model, answers)), model.vocabulary
    if openers is not None:
        openers = clean_words(openers)
        if len(openers) != len(games.answers):
            raise InputError(
                f"{len(games.answers)} answers need as many openers, not {len(openers)}"
            )
        if foreign := spelling.lacks(openers):
            spelling = Vocabulary("".join([*spelling.words, *foreign]))
        games = Games(games.answers, spelling.numbers(openers)[:, None])
    return play(model, games, spelling=spelling), spelling


def known_numbers(model: Model, words: Sequence[str]) -> Ints:
    """Where each word stands in the model's words, or an error that names the unknown ones."""
    words = clean_words(words)
    if unknown := model.vocabulary.lacks(words):
        raise InputError(f"the model does not know {name_some(unknown)}: add words with teach")
    return model.vocabulary.numbers(words)


def play(model: Model, games: Games, *, spelling: Vocabulary | None = None) -> Outcome:
    """Play a batch. `spelling` extends the model's words with any that are only ever forced."""
    count = len(games.answers)
    outcome = Outcome(
        np.full(count, LOSS),
        np.full((count, MAX_GUESSES), UNPLAYED),
        np.full((count, MAX_GUESSES), WIN),
    )
    with one_thread():
        network, scorer = Network(model.weights), Scorer(model.embeddings())
        for start in range(0, count, _BATCH):
            batch = np.arange(start, min(start + _BATCH, count))
            _play_tree(network, scorer, spelling or model.vocabulary, games, batch, outcome)
    return outcome


def _play_tree(
    network: Network,
    scorer: Scorer,
    spelling: Vocabulary,
    games: Games,
    alive: Ints,
    outcome: Outcome,
) -> None:
    """Play the games numbered `alive`, and write their rows of `outcome`."""
    node = np.zeros(len(alive), np.intp)  # of each game
    states, played = network.start, np.empty((1, 0), np.intp)  # of each node
    for turn in range(MAX_GUESSES):
        guesses = scorer.best_words(network.latents(states), played).take(node)
        if turn < games.openers.shape[1]:
            forced = games.openers[alive, turn]
            guesses = np.where(forced == OWN, guesses, forced)
        codes = feedback_codes(spelling, guesses, games.answers.take(alive))
        outcome.guesses[alive, turn], outcome.codes[alive, turn] = guesses, codes
        going = codes != WIN
        outcome.turns[alive[~going]] = turn + 1
        alive = alive[going]
        if turn == MAX_GUESSES - 1 or not len(alive):
            return
        history = ((node * len(spelling) + guesses) * CODES + codes)[going]
        history, node = np.unique(history, return_inverse=True)
        parents, rows = np.divmod(history, len(spelling) * CODES)
        states = _next_states(network, spelling, turn, states, parents, rows)
        played = np.concatenate([played.take(parents, 0), rows[:, None] // CODES], 1)


def _next_states(
    network: Network, spelling: Vocabulary, turn: int, states: Floats, parents: Ints, rows: Ints
) -> Floats:
    """The states (n, units) once `parents` (n,) gain `rows` (n,), given as `guess * 243 + code`."""
    which = None
    if len(rows) > _SHARING:
        rows, which = np.unique(rows, return_inverse=True)
    guesses, codes = np.divmod(rows, CODES)
    parts = network.turn_part(turn, spelling.letters.take(guesses, 0), codes)
    if which is None:
        return np.add(parts, states.take(parents, 0), out=parts)
    grown = np.empty((len(which), parts.shape[1]), np.float32)
    for start in range(0, len(grown), _BLOCK):
        nodes = slice(start, start + _BLOCK)
        parts.take(which[nodes], 0, out=grown[nodes], mode="clip")  # "raise" would copy `out`
        grown[nodes] += states.take(parents[nodes], 0)
    return grown
