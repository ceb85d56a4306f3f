"""Playing many games at once, by merged game trees.

The policy is deterministic, so games with the same history share one node and one forward pass.
"""

from collections.abc import Sequence

import numpy as np

from deap_wordle.errors import InputError
from deap_wordle.game.feedback import CODES, LOSS, MAX_GUESSES, WIN, colours_of, feedback_codes
from deap_wordle.game.words import Ints, Vocabulary, clean_words, name_some
from deap_wordle.policy.games import OWN, UNPLAYED, Games, Outcome, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats, Network
from deap_wordle.policy.threads import one_thread

_BATCH = 8192  # games in one tree; it bounds the memory
_SHARING = 256  # past so many nodes, it pays to encode each distinct row once
_NODES = 120  # nodes and words scored in one product, so that the scores stay in cache
_WORDS = 4096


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
        network, embeddings = Network(model.weights), model.embeddings()
        for start in range(0, count, _BATCH):
            batch = np.arange(start, min(start + _BATCH, count))
            _play_tree(network, embeddings, spelling or model.vocabulary, games, batch, outcome)
    return outcome


def _play_tree(
    network: Network,
    embeddings: Floats,
    spelling: Vocabulary,
    games: Games,
    alive: Ints,
    outcome: Outcome,
) -> None:
    """Play the games numbered `alive`, and write their rows of `outcome`."""
    node = np.zeros(len(alive), np.intp)  # of each game
    states, played = network.start, np.empty((1, 0), np.intp)  # of each node
    for turn in range(MAX_GUESSES):
        guesses = best_words(network.latents(states), embeddings, played).take(node)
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
        part = _turn_parts(network, spelling, turn, rows)
        states = np.add(part, states.take(parents, 0), out=part)
        played = np.concatenate([played.take(parents, 0), rows[:, None] // CODES], 1)


def _turn_parts(network: Network, spelling: Vocabulary, turn: int, rows: Ints) -> Floats:
    """What each row (n,), given as `guess * 243 + code`, adds to its node's state: (n, units)."""
    which = None
    if len(rows) > _SHARING:
        rows, which = np.unique(rows, return_inverse=True)
    guesses, codes = np.divmod(rows, CODES)
    parts = network.turn_part(turn, spelling.letters.take(guesses, 0), codes)
    return parts if which is None else parts.take(which, 0)


def best_words(latents: Floats, embeddings: Floats, played: Ints) -> Ints:
    """For each latent (n, 64), the first best word (n,) that is not among its `played` (n, k)."""
    best, top = _best_in_block(latents, embeddings[:, :_WORDS], played)
    for start in range(_WORDS, embeddings.shape[1], _WORDS):
        word, score = _best_in_block(latents, embeddings[:, start : start + _WORDS], played - start)
        better = score > top
        best[better], top[better] = word[better] + start, score[better]
    return best


def _best_in_block(latents: Floats, embeddings: Floats, played: Ints) -> tuple[Ints, Floats]:
    """The best word and its score. Entries of `played` outside the block are passed over."""
    count, words = len(latents), embeddings.shape[1]
    step = min(count, max(_NODES, _NODES * 2048 // words))
    buffer = np.empty(step * words + 1, np.float32)  # the spare cell takes the needless masks
    starts = np.arange(count) % step * words
    masked = np.where((played >= 0) & (played < words), starts[:, None] + played, len(buffer) - 1)
    best, top = np.empty(count, np.intp), np.empty(count, np.float32)
    for start in range(0, count, step):
        rows = slice(start, min(start + step, count))
        scores = buffer[: (rows.stop - start) * words].reshape(-1, words)
        np.matmul(latents[rows], embeddings, out=scores)
        buffer[masked[rows]] = -np.inf
        top[rows] = buffer.take(starts[rows] + scores.argmax(1, out=best[rows]))
    return best, top
