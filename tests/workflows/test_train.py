import json
import shlex
import shutil
from functools import partial

import pytest

import deap_wordle as dw
from deap_wordle.workflows import train
from tests.runs.ways import (
    GENERATIONS,
    WAYS,
    WORDS,
    command,
    contents,
    error_line,
    interrupted_at,
    outcome,
    read_settings,
    table,
    train_line,
)

COMMAND = WAYS["command"]


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def finished(unbroken, run, capsys):
    shutil.copytree(unbroken(COMMAND), run)
    capsys.readouterr()
    return run


def test_train_prints_results_and_logs_progress(run, capsys, monkeypatch):
    monkeypatch.setattr("deap_wordle.workflows.progress._LOG_SECONDS", 0)
    assert command(*train_line(run)) == 0
    out, err = capsys.readouterr()
    assert f"Champion: {run / 'champion.npz'}" in out and "generation" not in out
    assert "wordle: 5/8 generations, 120 words, median win rate" in err and "\r" not in err
    assert command("evaluate", run) == 0
    assert out.startswith(capsys.readouterr().out)


def test_the_folder_keeps_what_defines_the_run(finished):
    assert dw.read_words(finished / "vocabulary.txt") == WORDS
    assert sorted(dw.load_model(finished / "champion.npz").words) == sorted(WORDS)
    about = json.loads((finished / "run.json").read_text())
    assert (about["run"]["seed"], about["versions"]["deap-wordle"]) == (1, dw.__version__)


def test_a_runs_settings_repeat_it_and_another_seed_does_not(finished, tmp_path):
    again = partial(command, "train", "--config", finished / "settings.toml", "--out")
    assert (
        again(tmp_path / "same") == again(tmp_path / "other", "--seed", 2, "--generations", 1) == 0
    )
    assert outcome(tmp_path / "same") == outcome(finished)
    assert table(tmp_path / "other", "scores")[:8] != table(finished, "scores")[:8]


def test_the_bundled_list_is_the_default(run):
    assert command("train", "--out", run, "--population", 2, "--generations", 1, "--games", 4) == 0
    assert sorted(dw.load_model(run / "champion.npz").words) == sorted(dw.bundled_words())


@pytest.mark.parametrize(
    ("preset", "words"), [("tuned", ["cigar"]), ("classic", ["words", "index", "cigar"])]
)
def test_a_short_list_trains_and_resumes_on_what_it_has(run, tmp_path, preset, words):
    (tmp_path / "words.txt").write_text(json.dumps(words))
    assert command(*train_line(run, 1, preset=preset, population=2, column="all")) == 0
    assert command("resume", run, "--generations", 2) == 0
    assert sorted(dw.load_model(run / "champion.npz").words) == sorted(words)


def test_a_schedule_that_falls_short_gets_a_note(run, capsys):
    assert command(*train_line(run, 2)) == 0
    assert "reached 80 of 120 words" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"population": "many"}, "population must be a whole number"),
        ({"population": 10**9}, "GB of memory"),
        ({"games": 10**7}, "1,000,000"),
        ({"generations": 0}, "generations must be"),
        ({"islands": 5}, "a population of at least 10"),
        ({"search": "es", "islands": 2}, "no islands"),
        ({"search": "cma", "preset": "classic"}, "cma takes at most"),
        ({"search": "best"}, "grid, es, cma, random"),
        ({"from": "bad.txt"}, "bad.txt: damaged"),
        ({"guesses": "bad.txt"}, "bad.txt, line 2"),
        ({"order": "sorted"}, "sorted: No such file"),
        ({"injection": "none"}, "raw, median, calibrated"),
        ({"shard_size": 10}, "either a table of shards"),
        ({"workers": 10**6}, "4096"),
        ({"words": "missing.txt"}, "missing.txt: No such file"),
        ({"words": "bad.txt"}, "bad.txt, line 2"),
        ({"hosts": "bad.txt"}, "bad.txt, line 2"),
        ({"config": "bad.txt"}, "bad.txt, line 1"),
        ({"out": "bad.txt"}, "is a file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(
    run, tmp_path, monkeypatch, capsys, settings, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_text("cigar\nc;t\nrebut\n")
    assert command(*train_line(run, **settings)) == 2
    assert message in error_line(capsys)
    assert not run.exists()


def test_train_never_writes_into_a_run(finished, capsys):
    before = contents(finished)
    assert command(*train_line(finished)) == 2
    assert "already holds a run" in error_line(capsys)
    assert contents(finished) == before


def test_a_start_that_was_killed_does_not_block_the_next(run):
    run.mkdir()
    (run / "workers.json").write_text(json.dumps([{"host": "localhost", "pid": 0}]))
    (run / "notes.txt").write_text("mine")
    assert command(*train_line(run, 1)) == 0
    assert "workers.json" not in contents(run) and contents(run)["notes.txt"] == b"mine"


def test_resuming_a_finished_run_says_so_and_replaces_a_lost_report(finished, capsys):
    (finished / "report.html").unlink()
    assert command("resume", finished) == 0
    assert "nothing more to do" in capsys.readouterr().err
    assert (finished / "report.html").exists()


@pytest.mark.parametrize("name", ["champion.npz", "progress.json"])
def test_a_lost_result_is_made_again(finished, unbroken, name):
    (finished / name).unlink()
    assert command("resume", finished) == 0
    assert outcome(finished) == outcome(unbroken(COMMAND))


def test_an_extension_keeps_the_first_schedule_and_is_remembered(run):
    line = [word for word in train_line(run, 2) if not word.startswith("--shards")]
    assert command(*line) == 0
    (run / "report.html").write_text("stale")
    with interrupted_at(3):
        assert command("resume", run, "--generations", 5) == 130
    assert read_settings(run / "settings.toml")["generations"] == 5
    assert command("resume", run) == 0
    assert [row["vocabulary"] for row in table(run, "generations")][2:] == ["120"] * 4
    assert (run / "report.html").read_text() != "stale"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("vocabulary.txt", WORDS[3], "xyzzy", "the word list is not the same"),
        ("vocabulary.txt", WORDS[3], "cat", "vocabulary.txt: damaged"),
        ("settings.toml", "vocabulary.txt", "other.txt", "words must stay"),
        ("settings.toml", "games = 16", "games = 32", "games was 16 and is now 32"),
        ("settings.toml", "games", "gmes", "did you mean 'games'"),
    ],
)
def test_an_edited_folder_is_refused(finished, capsys, name, old, new, message):
    (finished / name).write_text((finished / name).read_text().replace(old, new))
    assert command("resume", finished, "--generations", GENERATIONS + 1) == 2
    assert message in error_line(capsys)


def test_resume_names_a_folder_of_another_kind(unbroken, tmp_path, capsys):
    scripted = unbroken(WAYS["script"])
    causes = {tmp_path: "not a run folder", tmp_path / "x": "no such", scripted: "run that script"}
    for folder, cause in causes.items():
        assert command("resume", folder) == 2
        assert cause in error_line(capsys)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a b; echo $(id) 'c'", "-x"])
def test_the_printed_command_resumes_whatever_the_name(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    with interrupted_at(0):
        assert command(*train_line(tmp_path / name, 1, out=name)) == 130
    printed = shlex.split(capsys.readouterr().err.partition("run: deap-wordle ")[2])
    assert command(*printed) == 0
    assert len(table(tmp_path / name, "generations")) == 2


def test_a_bug_is_not_passed_off_as_bad_input(run, monkeypatch):
    monkeypatch.setattr(train, "ea_curriculum", lambda *_, **__: int("x"))
    with pytest.raises(ValueError, match="invalid literal"):
        command(*train_line(run, 1))


SMALL = {"population": 4, "games": 8, "start_words": 10, "shards": "2:20"}


@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "symmetric"},
        {"search": "cma"},
        {"search": "random"},
        {"preset": "classic", "selection": "roulette", "spread": "scattered"},
    ],
    ids=lambda settings: "-".join(settings.values()),
)
def test_every_search_resumes_as_if_unbroken(run, tmp_path, settings):
    (tmp_path / "words.txt").write_text("\n".join(WORDS[:20]))
    assert command(*train_line(tmp_path / "unbroken", 3, **SMALL | settings)) == 0
    with interrupted_at(1):
        assert command(*train_line(run, 3, **SMALL | settings)) == 130
    assert command("resume", run) == 0
    assert outcome(run) == outcome(tmp_path / "unbroken")
    loaded, search = (
        dw.load_run(run),
        {"symmetric": "es", "classic": "grid"}.get(settings.get("preset")),
    )
    assert (loaded.finished, loaded.search) == (True, settings.get("search", search))
    assert loaded.generations[["evaluations", "games"]].iloc[-1].tolist() == [16, 128]


def test_a_run_keeps_its_own_guesses_order_and_starting_model(run, tmp_path, capsys):
    start = dw.make_toolbox(WORDS[:5]).individual()
    dw.save_model(start, tmp_path / "start")
    (tmp_path / "guesses").write_text("aahed\nzymic\n")
    (tmp_path / "order").write_text("\n".join([WORDS[77], "zymic", WORDS[9]]))
    files = {name: tmp_path / name for name in ("guesses", "order")} | {"from": tmp_path / "start"}
    line = partial(train_line, **SMALL | files | {"shards": "2:122", "label": "My Run"})
    assert command(*line(tmp_path / "unbroken", 2), "--hard") == 0
    with interrupted_at(0):
        assert command(*line(run, 2), "--hard") == 130
    assert dw.load_model(run / "champion.npz") == start
    for path in files.values():
        path.unlink()
    moved = run.rename(tmp_path / "moved")
    assert command("resume", moved) == 0
    assert command("train", "--config", moved / "settings.toml", "--out", run) == 0
    assert outcome(moved) == outcome(run) == outcome(tmp_path / "unbroken")
    loaded = dw.load_run(moved)
    assert [word for word in loaded.champion.words[5:] if word != "zymic"][:2] == [
        WORDS[77],
        WORDS[9],
    ]
    assert (loaded.champion.guess_only, loaded.champion.traits.hard) == ({"aahed", "zymic"}, True)
    assert (loaded.label, loaded.design) == ("My Run", dw.load_run(run).design)

    capsys.readouterr()
    start.weights[0] += 1
    dw.save_model(start, moved / "start.npz")
    assert command("resume", moved) == 2
    assert "the starting model is not the same" in error_line(capsys)


def test_a_starting_model_brings_its_words(run, tmp_path):
    toolbox = dw.make_toolbox(WORDS[:5], guesses=["aahed"], start_words="all")
    dw.save_model(toolbox.individual(), path := tmp_path / "model.npz")
    assert command("train", "--from", path, "--out", run, "--population=2", "--generations=1") == 0
    assert command("resume", run, "--generations", 2) == 0
    champion = dw.load_run(run).champion
    assert (champion.words, champion.guess_only) == (toolbox.words, {"aahed"})


@pytest.mark.parametrize(
    ("preset", "listed"), [("attention", WORDS[3:12]), ("tuned", WORDS[20:24])]
)
def test_a_starting_model_plays_only_the_lists_answers(run, tmp_path, preset, listed):
    toolbox = dw.make_toolbox(WORDS[:6], preset=preset, guesses=["aahed", WORDS[7]])
    dw.save_model(toolbox.individual(), path := tmp_path / "model.npz")
    (tmp_path / "words.txt").write_text("\n".join(listed))
    line = train_line(run, 2, preset=preset, population=2, **{"from": path})
    assert command(*line) == command("resume", run, "--generations", 3) == 0
    champion = dw.load_model(run / "champion.npz")
    assert sorted(set(champion.words) - champion.guess_only) == listed
    assert champion.guess_only == {"aahed", WORDS[7]} - set(listed)


def test_general_starts_a_run_in_another_language(run, tmp_path):
    (tmp_path / "words.txt").write_text("año\nsol\nsal", "utf-8")
    assert command(*train_line(run, 1, preset="attention", **{"from": "general"})) == 0
    assert dw.load_model(run / "start.npz") == dw.adapt("general", ["año", "sol", "sal"])


def test_a_users_file_of_a_copys_name_is_not_overwritten(run, capsys):
    run.mkdir()
    (run / "guesses.txt").write_text("# mine\naahed\n")
    assert command(*train_line(run, guesses=run / "guesses.txt")) == 2
    assert "guesses.txt, which a run would overwrite" in error_line(capsys)
