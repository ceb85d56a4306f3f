"""The default run of `attention` in each game, beside its controls and the solvers.

python benchmarks/attention_games.py results.csv --words answers.txt --four-letters four.txt

Each result is added to the file as it finishes, and one that is already there is not measured
again. Everyone plays each answer, with the own opener and with a random one. The solvers play a
sample where a whole list would take them long.
"""

import argparse
import runpy
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from common import QUICK, make_parser, markdown, word_list

import deap_wordle as dw
from deap_wordle.evolution.settings import Settings
from deap_wordle.game.baselines import solvers_for
from deap_wordle.game.rules import MASTERMIND, all_codes
from deap_wordle.policy.play import play
from deap_wordle.policy.scorecard import Tally, deal_starts

OWN_GAME = Path(__file__).parents[1] / "docs" / "examples" / "own_game.py"
GAMES = "wordle", "four letters", "fibble", "counts", "quordle", "mastermind", "jotto"
SEARCHES = {"default": "es", "random search": "random"}
PLAYERS = *SEARCHES, "hand-set", "consistent", "entropy", "parts"
SEEDS = 21, 22, 23, 24, 25  # which had no part in tuning
STARTS = "own_opener", "random_opener"

#: Row units that are 0 where a word fits a row, by marking.
_WRONG_TILES = {"green_tiles": 1, "green_placed": -1, "yellow_tiles": 1, "yellow_present": -1}
_WRONG_TILES |= {"yellow_placed": 1, "grey_present": 1}
UNITS = {
    "wordle": [_WRONG_TILES],
    "fibble": [_WRONG_TILES | {"green_tiles": 0.8, "yellow_tiles": 0.8, "grey_tiles": -0.4}],
    "counts": [
        {"green_tiles": 1, "all_placed": -1},
        {"green_tiles": 1, "yellow_tiles": 1, "all_present": -1},
    ],
    "jotto": [{"yellow_tiles": 1, "all_present": -1}],
}
#: The other weights that are not 0, and where a game has its own.
HAND_SET = {"gain_tiles": -4, "gain_row": 4, "output_letter_variance": 2}
HAND_SET |= {"output_tile_variance": 1, "trust_bias": 2, "split_which": 4}
_BY_COUNTS = {"split_which": 0, "split_count": 8, "trust_bias": 4}
CHANGES: dict[str, dict[str, float]] = {
    "fibble": {"trust_bias": 3},
    "counts": _BY_COUNTS,
    "quordle": {"trust_bias": 3, "trust_focus": 3},
    "mastermind": _BY_COUNTS,
    "jotto": {"split_which": 1, "split_count": 2, "output_tile_variance": 0},
}


def hand_set(game: str, words: list[str], rules: dw.Rules, **changes: float) -> dw.Model:
    """A player whose weights were written down by one who knows the rules."""
    toolbox = dw.make_toolbox(words, preset="attention", rules=rules, start_words="all")
    genes = HAND_SET | CHANGES.get(game, {}) | changes
    for number, unit in enumerate(UNITS[str(rules.marking)]):
        genes |= {f"row_unit{number}_{name}": weight for name, weight in unit.items()}
    return toolbox.from_genes([genes.get(name, 0) for name in toolbox.encoding.names])


def setting(game: str, args: argparse.Namespace) -> tuple[list[str], dw.Rules]:
    """A game's answers and rules."""
    if game == "four letters":
        rules = dw.Rules(4)
        listed = args.four_letters
        words = dw.read_words(listed, rules=rules) if listed else dw.bundled_words(4)
        return words[:: 20 if args.quick else 1], rules
    if game == "mastermind":
        return all_codes(MASTERMIND)[:: 11 if args.quick else 1], dw.Rules.named(game)
    own = game == "jotto"
    return word_list(args), runpy.run_path(str(OWN_GAME))["RULES"] if own else dw.Rules.named(game)


def champion(words: list[str], rules: dw.Rules, seed: int, **changes: object) -> dw.Model:
    """What `train --preset attention` breeds. The fixed tests, which change nothing, are rare."""
    full = Settings(preset="attention", **changes).in_full()
    toolbox = dw.make_toolbox(words, preset="attention", rules=rules, seed=seed, games=full.games)
    with tempfile.TemporaryDirectory() as folder:
        dw.ea_curriculum(
            toolbox.population(n=full.population),
            toolbox,
            full.generations,
            strategy=dw.make_search(full.search, toolbox, full.population, full.generations),
            curriculum=full.curriculum(),
            recorder=dw.Recorder(folder, test_every=1000, genes=False),
            verbose=False,
        )
        return dw.load_model(Path(folder, "champion.npz"), marking=rules.marking)


def measure(game: str, player: str, seed: int, args: argparse.Namespace) -> dict[str, object]:
    """One row of results. It is empty for a solver that the game lacks."""
    (words, rules), began = setting(game, args), time.process_time()
    if player in SEARCHES:
        sizes = QUICK if args.quick else {}
        model = champion(words, rules, seed=seed, search=SEARCHES[player], **sizes)
    else:
        model = hand_set(game, words, rules)
    row: dict[str, object] = {"game": game, "player": player, "seed": seed}
    row["processor_seconds"] = round(time.process_time() - began, 1)
    for forced, start in enumerate(STARTS):
        games, rng = deal_starts(model, words)[start], np.random.default_rng(0)
        if player in (*SEARCHES, "hand-set"):
            turns = play(model, games).turns
        elif player in solvers_for(rules):
            solver = solvers_for(rules)[player](model.vocabulary, model.answers, rng)
            sample = rng.permutation(len(words))[: max(solver.games_a_minute(forced) // 15, 300)]
            turns = solver.play(*games.take(sample))
        else:
            return {}
        tally = Tally.of(turns, rules)
        row |= {f"{start}_games": len(turns), f"{start}_wins": 100 * tally.win_rate}
        row[f"{start}_guesses"] = tally.mean_guesses
    return row


def summary(runs: pd.DataFrame) -> pd.Series:
    """Medians over the seeds, and the seed that won least or, of those, took longest."""
    middle = runs.median(numeric_only=True)
    worst = runs.sort_values(["own_opener_wins", "own_opener_guesses"], ascending=[True, False])
    shown = {"seeds": len(runs)}
    for name, row, start in (
        ("own opener", middle, STARTS[0]),
        ("random opener", middle, STARTS[1]),
        ("worst seed", worst.iloc[0], STARTS[0]),
    ):
        shown[name] = f"{row[f'{start}_wins']:.2f} in {row[f'{start}_guesses']:.3f}"
    return pd.Series(shown)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("results", type=Path, help="the CSV file of results")
    parser.add_argument("--four-letters", type=Path, help="a list (default: the bundled one)")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--players", nargs="+", choices=PLAYERS, default=PLAYERS)
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS)
    args = parser.parse_args()
    for player, seed, game in product(args.players, args.seeds, args.games):
        key, is_new = (game, player, seed if player in SEARCHES else 0), not args.results.exists()
        if is_new or key not in pd.read_csv(args.results, index_col=[0, 1, 2]).index.tolist():
            row = measure(*key, args)
            if row:
                pd.DataFrame([row]).to_csv(args.results, mode="a", header=is_new, index=False)
    runs = pd.read_csv(args.results).groupby(["game", "player"])
    print(markdown(runs.apply(summary, include_groups=False).reset_index()))


if __name__ == "__main__":
    main()
