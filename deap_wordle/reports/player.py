"""A model that anyone can try: one HTML file that needs no Python and no network."""

from typing import Any

import numpy as np

from deap_wordle.atomic import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.game.feedback import colours_of
from deap_wordle.game.hard import demands, legal_words
from deap_wordle.game.words import Ints
from deap_wordle.policy.games import UNPLAYED, Boards, fresh_games
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread, play
from deap_wordle.policy.scorecard import Tally, deal_starts
from deap_wordle.reports.text import templates

_RUNNERS_UP = 3
_CELLS = 2**20  # scores at a time; it bounds the memory
_OPENED_GAMES = 5000  # with a random opener, at most; they share no boards, so each is dear

#: A guess and its runners-up, as places in the words, and the next node for each row of colours.
Node = tuple[list[int], dict[str, "Node"]]


def export_player(
    model: Model,
    path: StrPath,
    *,
    name: str = "A champion",
    hard: bool = False,
    replace: bool = True,
) -> None:
    """Write a page, headed `name`, on which the model plays a visitor's word or real puzzle.

    It holds the model's game tree and not its weights, so any network will do. The game must have
    one board, and the marking `wordle` or `counts`. `hard` plays hard mode. Without `replace`, a
    file that is already there stays.
    """
    rules = model.rules
    if rules.boards > 1 or rules.marking not in ("wordle", "counts"):
        why = "it has no code for a marking of your own"
        if rules.boards > 1 or rules.is_random:
            why = "it stores a guess for every board, and several boards or luck give too many"
        raise InputError(f"a page cannot hold {rules.game}: {why}; use assist, or rank_guesses")
    own = play(model, fresh_games(np.arange(len(model.words))), hard=hard)
    games = deal_starts(model, hard=hard)["random_opener"]
    sample = np.random.default_rng(0).permutation(len(model.answers))[:_OPENED_GAMES]
    game = {
        "length": rules.length,
        "turns": rules.turns,
        "marking": rules.marking,
        "form": rules.word_form,
        "capitals": {letter: rules.upper(letter) for letter in rules.alphabet},
        "words": model.words,
        "answers": model.answers.tolist(),
        "tree": game_tree(model, own.guesses, own.codes, hard),
    }
    page = (
        templates()
        .get_template("player.html")
        .render(
            name=name,
            model=model,
            game=game,
            hard=hard,
            own=Tally.of(own.turns[model.answers], rules),
            opened=Tally.of(play(model, games.take(sample), hard=hard).turns, rules),
        )
    )
    write_text(path, page, replace=replace)


def game_tree(model: Model, guesses: Ints, codes: Ints, hard: bool) -> Node:
    """The tree of a model's games, from their `guesses` and `codes` (games, turns)."""
    nodes: dict[tuple[int, ...], Node] = {}
    embeddings, step = model.embeddings(), _CELLS // len(model.words) + 1
    for turn in range(model.rules.turns):
        (games,) = np.nonzero(guesses[:, turn] != UNPLAYED)
        games = games[np.unique(codes[games, :turn], axis=0, return_index=True)[1]]
        for start in range(0, len(games), step):
            some = games[start : start + step]
            paths = codes[some, :turn]
            ranks = _rank(model, embeddings, guesses[some, : turn + 1], paths, hard)
            for path, ranked in zip(map(tuple, paths.tolist()), ranks.tolist(), strict=True):
                nodes[path] = list(dict.fromkeys(ranked)), {}
                if path:
                    nodes[path[:-1]][1][colours_of(path[-1], model.rules.length)] = nodes[path]
    return nodes[()]


def _rank(model: Model, embeddings: Any, guesses: Ints, codes: Ints, hard: bool) -> Ints:
    """The last of each row of `guesses` (n, turn + 1), and the words that score next best.

    The boards are the earlier guesses, with their `codes` (n, turn). If words run out, the last
    guess fills the row (n, 4).
    """
    words, rows = model.vocabulary, np.arange(len(guesses))
    boards = Boards(words.letters[guesses[:, :-1]], codes, words.rules)
    played = np.zeros((len(rows), len(words)), bool)
    played[rows, guesses.T[:-1]] = True
    with one_thread():
        weights: Any = model.read_weights()
        scores = np.array(model.network.scores(weights, boards, embeddings, played), np.float32)
    scores[rows, guesses.T] = -np.inf
    if hard:
        scores[~legal_words(words, demands(boards.letters, codes, words.rules))] = -np.inf
    picks = [guesses[:, -1]]
    for _ in range(_RUNNERS_UP):
        best = scores.argmax(1)
        picks.append(np.where(scores[rows, best] > -np.inf, best, picks[0]))
        scores[rows, best] = -np.inf
    return np.transpose(picks)
