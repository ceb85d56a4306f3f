"""Training data for `polish`: boards from a model's own play, with the oracle's costs."""

from typing import NamedTuple

import numpy as np

from deap_wordle.game.feedback import WIN, feedback_codes
from deap_wordle.game.words import Flags, Ints
from deap_wordle.networks.published.forward import Forward
from deap_wordle.networks.published.layers import CODES, MAX_GUESSES, TURNS_SEEN
from deap_wordle.networks.published.polishing.candidates import Candidates
from deap_wordle.networks.published.polishing.gradients import Moments
from deap_wordle.networks.published.polishing.oracle import Doubles, Oracle
from deap_wordle.networks.published.polishing.shortlists import leaders, repeats
from deap_wordle.policy.games import OWN, Games, join_games, random_starts
from deap_wordle.policy.model import Model
from deap_wordle.policy.network import Floats

# The games of one step, by how they start.
_OWN_OPENER = 64  # with the oracle's opener, which the model is learning
_ONE_RANDOM = 96
_TWO_RANDOM = 32
# How often an answer is drawn, by the guesses that it has lately taken (7 for a loss).
_PRIORITY = np.array([0, 1, 1, 1, 1, 3, 12, 60])
_OWN_PRIORITY = np.array([0, 1, 1, 1, 1, 1, 4, 60])
_BY_REGRET = 20  # and, after the own opener, by the guesses that it wasted

# The guesses that are valued on each board.
_FAVOURITES = 20  # the model's
_FITTING = 6
_PROBES = 6  # words that tell the candidates apart
_SAMPLE = 32  # a guess is tried on at most this many candidates
_OWN_SAMPLE = 256  # or this many, on a board that recurs
_SEARCHES_KEPT = 100_000


class Batch(NamedTuple):
    """Boards, and some guesses for each. A repeat or a masked word has an infinite cost."""

    boards: Moments
    guesses: Ints  # (boards, k)
    scores: Floats  # (boards, k), the model's
    costs: Floats  # (boards, k), the oracle's
    visits: Ints  # (boards,), the games that met each
    recurs: Flags  # (boards,), whether the model meets it when it picks every guess


class Rollout(NamedTuple):
    """What some games gave."""

    batch: Batch
    turns: Ints  # (games,), 7 for a loss
    regrets: Doubles  # (games,), the cost of the model's guesses over that of the best


class Sampler:
    """Draws and plays the games of each step, with more of them on the answers that go badly."""

    def __init__(self, oracle: Oracle, rng: np.random.Generator) -> None:
        self._oracle, self._rng = oracle, rng
        # The own opener's games have their own record, since a loss there would recur every time.
        self._priorities = np.ones((2, len(oracle.odds)))
        self._searched: dict[bytes, Ints] = {}

    def batch(self, model: Model) -> Batch:
        """The boards of some new games."""
        oracle, rng, counts = self._oracle, self._rng, (_OWN_OPENER, _ONE_RANDOM + _TWO_RANDOM)
        own, others = (
            rng.choice(len(odds), count, p=odds / odds.sum())
            for odds, count in zip(self._priorities * oracle.odds, counts, strict=True)
        )
        games = join_games(
            Games(own, np.full((len(own), 1), oracle.opener)),
            random_starts(model.vocabulary, others[:_ONE_RANDOM], 1, rng, hard=oracle.hard),
            random_starts(model.vocabulary, others[_ONE_RANDOM:], 2, rng, hard=oracle.hard),
        )
        batch, turns, regrets = self.play(model, games)
        drawn = np.repeat([0, 1], counts), games.answers
        after_own = _OWN_PRIORITY[turns] + _BY_REGRET * regrets.clip(max=1)
        wanted = np.where(drawn[0], _PRIORITY[turns], after_own)
        self._priorities[drawn] += 0.3 * (wanted - self._priorities[drawn])
        return batch

    def play(self, model: Model, games: Games) -> Rollout:
        """Play games whose first guess is forced. The batch also has the empty board."""
        oracle, letters = self._oracle, model.vocabulary.letters
        network, ranker = Forward(model.weights), _Ranker(model, self._rng)
        played = np.zeros((len(games.answers), MAX_GUESSES), np.intp)
        codes, taken, regrets = (
            played.copy(),
            np.full(len(played), MAX_GUESSES + 1),
            np.zeros(len(played)),
        )
        unforced = (games.openers[:, 0] == oracle.opener) & (games.openers[:, 1:] == OWN).all(1)

        # Games with the same rows share a node.
        alive, node = np.arange(len(played)), np.zeros(len(played), np.intp)
        states, guess, candidates = network.start, games.openers[:, 0], None
        offered = np.full((1, _FITTING + _PROBES), oracle.opener)
        guesses, scores = ranker.rank(network.latents(states), offered, played[:1, :0], None)
        costs = np.where(np.isneginf(scores), np.inf, guesses != oracle.opener).astype(np.float32)
        parts = [(node[:1], node[:1], guesses, scores, costs, node[:1] + 1, np.array([True]))]
        for turn in range(1, MAX_GUESSES + 1):
            code = feedback_codes(model.vocabulary, guess, games.answers[alive])
            played[alive, turn - 1], codes[alive, turn - 1] = guess, code
            going = code != WIN
            taken[alive[~going]] = turn
            alive, node, guess, code = alive[going], node[going], guess[going], code[going]
            if turn == model.rules.turns or not len(alive):
                break
            rows = (node * len(letters) + guess) * CODES + code
            _, firsts, children = np.unique(rows, return_index=True, return_inverse=True)
            parents, game, guess, node = node[firsts], alive[firsts], guess[firsts], children
            if candidates is None:
                candidates = oracle.candidates(guess, games.answers[game])
            else:
                candidates = oracle.narrow(candidates.of(parents), guess, games.answers[game])
            states = states[parents] + network.turn_part(turn - 1, letters[guess], code[firsts])

            so_far, recurs = (played[game, :turn], codes[game, :turn]), unforced[game]
            guesses, scores, costs = self._value(
                ranker, network.latents(states), candidates, *so_far, recurs
            )
            turns, visits = np.full(len(game), turn), np.bincount(node)
            parts.append((game, turns, guesses, scores, costs, visits, recurs))

            picked = np.arange(len(game)), scores.argmax(1)
            regrets[alive] += (costs[picked] - costs.min(1))[node]
            guess = guesses[picked][node]
            if turn < games.openers.shape[1]:
                forced = games.openers[alive, turn]
                guess = np.where(forced == OWN, guess, forced)

        numbers, turns, *columns = map(np.concatenate, zip(*parts, strict=True))
        boards = Moments(letters[played[:, :TURNS_SEEN]], codes[:, :TURNS_SEEN], numbers, turns)
        return Rollout(Batch(boards, *columns), taken, np.nan_to_num(regrets))

    def _value(
        self,
        ranker: "_Ranker",
        latents: Floats,
        candidates: Candidates,
        played: Ints,
        codes: Ints,
        recurs: Flags,
    ) -> tuple[Ints, Floats, Floats]:
        """Guesses, scores and costs (n, k) on boards of `played` and `codes` (n, turns)."""
        oracle, sizes = self._oracle, candidates.sizes()
        most = np.where(recurs, _OWN_SAMPLE, _SAMPLE)
        tried = candidates.sample(most, int(self._rng.integers(len(oracle.odds))))
        offered, legal = tried.some(_FITTING + _PROBES), oracle.legal(played, codes)

        def among(rows: Ints) -> Flags | None:
            return None if legal is None else legal[rows]

        # Among one or two candidates, no probe beats a candidate.
        if len(rows := np.flatnonzero((sizes > 2) & ~recurs)):
            offered[rows, _FITTING:] = oracle.probes(tried.of(rows), among(rows), _PROBES)
        if len(self._searched) > _SEARCHES_KEPT:
            self._searched.clear()
        histories = played * CODES + codes
        keys = {row: histories[row].tobytes() for row in np.flatnonzero((sizes > 2) & recurs)}
        if len(rows := np.array([row for row, key in keys.items() if key not in self._searched])):
            found, _ = oracle.search(tried.of(rows), sizes[rows], played[rows], among(rows))
            best = found[:, : offered.shape[1]].copy()
            self._searched.update(zip([keys[row] for row in rows], best, strict=True))
        for row, key in keys.items():
            offered[row] = self._searched[key]

        guesses, scores = ranker.rank(latents, offered, played, legal)
        costs = oracle.costs(tried, sizes, guesses, played.shape[1])
        costs[np.isneginf(scores)] = np.inf
        return guesses, scores, costs


class _Ranker:
    """A model's embeddings, shuffled and padded for `leaders`."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        self._known = len(model.words)
        order = rng.permutation(self._known)
        self._places = np.argsort(order)
        self._order = np.pad(order, (0, -self._known % _FAVOURITES))
        self._embeddings = model.embeddings().take(self._order, 1)

    def rank(
        self, latents: Floats, offered: Ints, played: Ints, legal: Flags | None
    ) -> tuple[Ints, Floats]:
        """The model's favourite guesses and then those `offered`, and their scores: (n, k)."""
        scores = latents @ self._embeddings
        scores[:, self._known :] = -np.inf
        np.put_along_axis(scores, self._places[played], -np.inf, 1)
        if legal is not None:
            np.putmask(scores, ~legal.take(self._order, 1), -np.inf)
        places = np.hstack([leaders(scores, _FAVOURITES), self._places[offered]])
        scores = np.take_along_axis(scores, places, 1)
        scores[repeats(places, self._places[played])] = -np.inf
        return self._order[places], scores
