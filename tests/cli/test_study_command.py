from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from deap_wordle.studies import arms
from deap_wordle.studies.study_file import read_study

STUDY = """\
words = "lists/words.txt"
generations = 2
population = 8
games = 16
start-words = 20
shard_every = 2
Seeds = [1, 2, 3, 4, 5]
measures = "wins_kept"

[arms.calibrated]
injection = "calibrated"

[arms.raw]
injection = "raw"
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/lists").mkdir(parents=True)
    Path("in/lists/words.txt").write_text("\n".join(dw.bundled_words()[::25]))
    Path("in/study.toml").write_text(STUDY)


def test_a_real_difference_is_found(capsys):
    text = STUDY.replace("population = 8", "population = 4").replace("wins_kept", "win_rate")
    text = text.replace("raw]", "classic]").replace('injection = "raw"', 'preset = "classic"')
    Path("in/study.toml").write_text(text)
    assert main(["study", "in/study.toml", "--out", "out"]) == 0
    printed = capsys.readouterr()
    assert "classic is lower than calibrated in wins with the own opener, by " in printed.out
    assert "1 comparison was made" in printed.out
    assert printed.out.endswith(f"Report: {Path('out', 'report.html')}\n")
    assert "10/10 runs: classic, seed 5 won " in printed.err
    assert "classic is lower" in Path("out/report.html").read_text("utf-8")


def test_flags_override_the_file_and_a_failure_gives_status_1(capsys, monkeypatch):
    def train(settings, *args, train=arms.train, **options):
        if settings.injection == "raw":
            raise MemoryError
        train(settings, *args, **options)

    monkeypatch.setattr(arms, "train", train)
    Path("mine.csv").write_text("day,word\n1,cigar\n2,rebut\n3,awake\n")
    flags = "--words mine.csv --seeds 7, --measures mean_guesses,games"
    assert main(["study", "in/study.toml", "--out", "out", *flags.split()]) == 1
    study = dw.reports.load_study("out")
    assert study.results[["arm", "seed", "words"]].to_numpy().tolist() == [["calibrated", 7, 3]]
    assert study.measures == ["mean_guesses", "games"]
    printed = capsys.readouterr()
    assert "raw failed on seed 7: MemoryError" in printed.out
    assert "error: 1 of 2 runs failed, first arm 'raw'" in printed.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"raw"', '"rare"', "line 14: injection must be one of"),
        ('injection = "raw"', "seed = 3", "line 14: a study cannot set seed"),
        ("Seeds = [1, 2", "seeds = [1, 1", "line 7: seed 1 is given twice"),
        ('"wins_kept"', "[]", "line 8: a measure must be one of"),
        ("[arms.raw]", "[raw]", "line 13: an arm goes under [arms.NAME]"),
        ("[arms.calibrated]", "[arms]", "line 11: injection must be under an arm"),
        ("[arms.raw]", "[[arms.raw]]", "line 13: raw must be under an arm"),
        ("[arms.raw]", "[arms.calibrated]", "line 13: "),
        (STUDY[STUDY.index("[arms") :], "", "a study needs arms"),
        ("lists/", "", "arm 'calibrated': "),
    ],
)
def test_a_mistake_gets_one_line(capsys, old, new, message):
    Path("in/study.toml").write_text(STUDY.replace(old, new))
    assert main(["study", "in/study.toml", "--out", "out"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("out").exists()


@pytest.mark.parametrize("seeds", ["0", "5-1", "1,1", "a", "1-" + "9" * 19])
def test_bad_seeds(capsys, seeds):
    assert main(["study", "in/study.toml", "--out", "out", "--seeds", seeds]) == 2
    assert "seed" in capsys.readouterr().err


def test_a_file_from_windows_reads_the_same_and_an_arm_may_have_its_own_shards():
    text = STUDY + "shards = { 1 = 30 }\n"
    Path("in/study.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    read, seeds, _ = read_study(Path("in/study.toml"))
    assert (seeds, read["calibrated"]["shard_every"]) == ([1, 2, 3, 4, 5], 2)
    assert (read["raw"]["shards"], "shard_every" in read["raw"]) == ({1: 30}, False)


@pytest.mark.parametrize("line", ["resume", "evaluate", "export --out a.csv", "polish --out a.npz"])
def test_a_study_given_for_a_run_is_named_as_one(capsys, line):
    Path("study.json").write_text("{}")
    assert main([*line.split(), "."]) == 2
    assert "is a study, not a run: name one of its runs" in capsys.readouterr().err
