"""Every command follows the game that it is given, and names it."""

import json
from itertools import chain
from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.game.rules import MASTERMIND, all_codes
from tests.runs.ways import command, error_line, interrupted_at, outcome

WORDS = dw.bundled_words()[::70]
TINY = "--preset attention --population 4 --generations 2 --games 4"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("list.txt").write_text("\n".join(WORDS))
    Path("codes.txt").write_text("\n".join(all_codes(MASTERMIND)[::50]))


def general(game, words=WORDS):
    return dw.adapt("general", words, rules=dw.Rules.named(game))


def suggestions(out):
    return [line.split()[2].lower() for line in out.splitlines() if line.startswith("Guess")]


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        (
            "--game fibble --boards 2 --turns 4 --words list.txt",
            dw.Rules(turns=4, marking="fibble", boards=2),
        ),
        ("--game mastermind --turns 4 --words codes.txt", dw.Rules(4, "a-f", 4, "counts")),
    ],
)
def test_a_run_keeps_its_game(output, flags, rules):
    out, err = output(f"train --out whole {TINY} {flags}")
    assert out.startswith(f"{rules.game}, ") and f"{rules.game}: 0/2 generations" in err
    with interrupted_at(0):
        assert command(*f"train --out run {TINY} {flags}".split()) == 130
    output("resume run")
    output("train --config run/settings.toml --out again")
    assert outcome(Path("run")) == outcome(Path("whole")) == outcome(Path("again"))
    champion = dw.load_model("run/champion.npz")
    assert champion.rules == rules
    assert sorted(champion.words) == Path(flags.split()[-1]).read_text().split()


def test_a_starting_model_brings_its_game_unless_another_is_given(output):
    dw.save_model(general("dordle"), "start.npz")
    output(f"train --out same --from start.npz {TINY}")
    output(f"train --out other --from start.npz {TINY} --game counts")
    assert dw.load_model("same/champion.npz").rules == dw.Rules.named("dordle")
    assert dw.load_model("other/champion.npz").rules == dw.Rules.named("counts")


@pytest.mark.parametrize("game", ["wordle", "dordle", "fibble"])
def test_evaluate_adapts_general_and_scores_the_games_solvers(output, game):
    line = f"evaluate general --words list.txt --game {game} --baselines"
    scores = json.loads(output(f"{line} --json").out)
    card = dw.evaluate_model(general(game), baselines=True)
    assert scores == scores | json.loads(json.dumps(card.as_json()))
    assert (scores["game"], scores["words"], scores["unknown_words"]) == (game, len(WORDS), [])
    out = output(line).out
    assert out.startswith(f"{game}, ") and out.count("\nsolver: ") == len(card.baselines)


@pytest.mark.parametrize("flags", ["--turns 7", "--game fibble", "--alphabet a-zñ"])
def test_other_rules_keep_the_champions_words(output, flags):
    assert "agora" not in dw.bundled_words()
    assert "1  AGORA  GGGGG\nWon in 1." in output(f"play agora --opener agora {flags}").out


@pytest.mark.parametrize("game", ["quordle", "fibble", "mastermind"])
def test_play_and_assist_make_the_models_own_moves(output, game):
    words = all_codes(MASTERMIND) if game == "mastermind" else WORDS
    flags = f"--game {game}" + " --words list.txt" * (words is WORDS)
    model = general(game, words)
    answers = words[20 : 20 + model.rules.boards]
    rows = dw.play_game(model, tuple(answers) if answers[1:] else answers[0])
    cells = [[c] if isinstance(c, str) else list(filter(None, c)) for _, c in rows]
    *shown, last = output(f"play {' '.join(answers)} {flags}").out.splitlines()
    assert [line.split()[2:] for line in shown] == cells and last == f"Won in {len(rows)}."
    for replies in map(" ".join, cells), chain(*cells):  # on one line, and on one for each board
        out, err = output(f"assist {flags}", *replies)
        assert suggestions(out) == [guess for guess, _ in rows]
        assert out.endswith(f"Solved in {len(rows)}.\n") and "Warning" not in err


def test_a_fix_on_several_boards(output):
    line = "assist --game dordle --words list.txt"
    rows = "xxxqq ----- -----", "zzzqq ----- -----"
    out = output(line, *rows, "fix 1 ggggg -----", "fix 1 ----- -----", "ggggg")
    assert "ZZZQQ         -----" in out.out and out.out.endswith("Solved in 3.\n")
    assert "Later rows have no colours" in out.err
    assert "3 colourings, for 2 unsolved" in output(line, "bbbbb bbbbb bbbbb").err
    err = output(line, f"{WORDS[0]} ggggg ggggy").err
    assert "fits board 2" in err and "fits board 1" not in err


def test_an_all_green_row_may_be_fibbles_lie(output):
    out = output("assist --game fibble --words list.txt", "ggggg?", "ggggg").out
    assert out.endswith("Solved in 2.\n")


def test_masterminds_pegs(output):
    out, err = output("assist --game mastermind", "bb--", "gw--", "bbbb -y-g")
    assert err.count("Try again") == 2 and "black peg" in err and "BBBB  GY--" in out


def test_adapt_and_teach_follow_the_game(output):
    assert output("adapt general --words list.txt --game dordle --out a.npz").out[:7] == "dordle,"
    assert dw.load_model("a.npz") == general("dordle")
    assert output("teach a.npz xyzzy --out b.npz").out.count(" in dordle") == 2
    assert output("words --game mastermind").out.split() == all_codes(MASTERMIND)
    assert output("words --game mastermind --length 3 --alphabet 0-9").out.split()[-1] == "999"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --out run --game quordle", "attention"),
        (f"train --out run --game counts --hard {TINY}", "counts has no hard mode"),
        (f"train --out run --boards 8 {TINY}", "8 boards cannot be solved in 6 turns"),
        ("train --out run --game chess", "wordle, dordle"),
        ("evaluate bundled --game dordle", "attention"),
        ("evaluate --game fibble --hard", "fibble has no hard mode"),
        ("assist --game quordle --hard", "quordle has no hard mode"),
        ("play crane --game dordle", "dordle needs 2"),
        ("play crane slate", "wordle needs 1"),
        ("play crane --turns 21", "from 2 to 20"),
        ("words --game mastermind --length 12", "number of codes"),
    ],
)
def test_what_cannot_work_gets_one_line(capsys, line, message):
    assert command(*line.split()) == 2
    assert message in error_line(capsys) and not Path("run").exists()
