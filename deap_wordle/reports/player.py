"""A model that anyone can try: one HTML file that needs no Python and no network."""

from functools import partial
from typing import Any

import numpy as np

from deap_wordle.disk import StrPath, write_text
from deap_wordle.errors import InputError
from deap_wordle.game.feedback import colours_of
from deap_wordle.policy.games import fresh_games, slices
from deap_wordle.policy.model import Model
from deap_wordle.policy.play import one_thread, play
from deap_wordle.policy.scorecard import Tally, deal_starts, some_answers
from deap_wordle.policy.trees import Level, grow_trees, masked_scores
from deap_wordle.reports.text import templates
from deap_wordle.typing import Ints

_RUNNERS_UP = 3
_CELLS = 2**20  # scores at a time; it bounds the memory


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
        raise InputError(
            f"a page cannot hold {rules.game}: it stores a guess for every board, so it needs one "
            "board, with no luck and no marking of your own; use assist, or rank_guesses"
        )
    tree, turns = game_tree(model, hard)
    answers = some_answers(model.vocabulary.answer_words)
    games = deal_starts(model, answers, hard=hard)["random_opener"]
    game = {
        "length": rules.length,
        "turns": rules.turns,
        "marking": rules.marking,
        "form": rules.word_form,
        "capitals": {letter: rules.upper(letter) for letter in rules.alphabet},
        "words": model.words,
        "answers": model.answers.tolist(),
        "tree": tree,
    }
    page = (
        templates()
        .get_template("player.html")
        .render(
            name=name,
            model=model,
            game=game,
            hard=hard,
            own=Tally.of(turns[model.answers], rules),
            opened=Tally.of(play(model, games, hard=hard).turns, rules),
        )
    )
    write_text(path, page, replace=replace)


def game_tree(model: Model, hard: bool) -> tuple[Node, Ints]:
    """The tree of a game for each of a model's words, and the guesses (words,) that each took."""
    nodes: dict[tuple[int, ...], Node] = {}
    words = model.vocabulary
    embeddings = model.embeddings()
    score = partial(model.network.scores, model.read_weights())

    def choose(level: Level) -> Ints:
        parts = slices(len(level.codes), _CELLS // len(words) + 1)
        ranks = np.vstack([_rank(masked_scores(score, embeddings, words, level, p)) for p in parts])
        for path, ranked in zip(map(tuple, level.codes.tolist()), ranks.tolist(), strict=True):
            nodes[path] = list(dict.fromkeys(ranked)), {}
            if path:
                nodes[path[:-1]][1][colours_of(path[-1], words.rules.length)] = nodes[path]
        return ranks[:, 0]

    games = fresh_games(np.arange(len(words)))
    with one_thread():
        (outcome,) = grow_trees(choose, 1, games, words, hard, at_once=len(words))
    return nodes[()], outcome.turns


def _rank(scores: Any) -> Ints:
    """The guess and the runners-up (nodes, 4), from scores (nodes, words).

    If words run out, the guess fills the row.
    """
    rows = np.arange(len(scores))
    picks = [scores.argmax(1)]
    for _ in range(_RUNNERS_UP):
        scores[rows, picks[-1]] = -np.inf
        best = scores.argmax(1)
        picks.append(np.where(scores[rows, best] > -np.inf, best, picks[0]))
    return np.transpose(picks)
