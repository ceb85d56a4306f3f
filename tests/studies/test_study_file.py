"""Study files, and the command that runs them."""

from pathlib import Path

import pytest

import deap_wordle as dw
from deap_wordle.cli.main import main
from deap_wordle.studies import arms
from deap_wordle.studies.study_file import read_study, sweep_arms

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
ARMS = STUDY[STUDY.index("[arms") :]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/lists").mkdir(parents=True)
    Path("in/lists/words.txt").write_text("\n".join(dw.bundled_words()[::25]))
    Path("in/study.toml").write_text(STUDY)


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
    assert printed.out.endswith(f"Report: {Path('out', 'report.html')}\n")
    assert "error: 1 of the runs failed, first arm 'raw'" in printed.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"raw"', '"rare"', "line 14: injection must be one of"),
        ('injection = "raw"', "seed = 3", "line 14: an arm cannot set seed"),
        ("Seeds = [1, 2", "seeds = [1, 1", "line 7: seed 1 is given twice"),
        ('"wins_kept"', "[]", "line 8: a measure must be one of"),
        ("[arms.raw]", "[raw]", "line 13: an arm goes under [arms.NAME]"),
        ("[arms.calibrated]", "[arms]", "line 11: injection must be under an arm"),
        ("[arms.raw]", "[[arms.raw]]", "line 13: raw must be under an arm"),
        ("[arms.raw]", "[arms.calibrated]", "line 13: "),
        (ARMS, "", "a study needs arms"),
        ('injection = "raw"', "target = 0.9", "line 14: an arm cannot set target: it is the whole"),
        ("games = 16", "target = 95", "line 4: target must be a number from 0 to 1"),
        ("games = 16", 'holdout = "10%"', "line 4: holdout must be a number from 0 to 1"),
        ("games = 16", "Test-Words = 3", "line 4: test_words must be a list of files"),
        ("games = 16", "seeds = 3", "line 4: an arm cannot set seeds"),
        ('"wins_kept"', '"holdout_win_rate"', "line 8: a measure must be one of"),
        ("[arms.raw]", "[sweep]", "line 13: a study needs arms"),
        (ARMS, "[sweep]\ncxpb = 1", "line 11: cxpb is swept, so it needs a list"),
        (ARMS, "[sweep]\ncxpb = []", "line 11: cxpb is swept, so it needs a list"),
        (ARMS, "[sweep]\ncxpb = [1, 2]", "line 11: cxpb must be a number from 0 to 1"),
        (ARMS, "[sweep]\ncxbp = [1, 0]", "line 11: unknown setting 'cxbp'; did you mean"),
        (ARMS, "[sweep]\ncxpb = [1]\nseeds = [1, 2]", "line 12: an arm cannot set seeds"),
        (ARMS, "[sweep]", "line 10: a study needs arms"),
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
    read = (asked := read_study(Path("in/study.toml")))["arms"]
    assert (asked["seeds"], read["calibrated"]["shard_every"]) == ([1, 2, 3, 4, 5], 2)
    assert (read["raw"]["shards"], "shard_every" in read["raw"]) == ({1: 30}, False)


def test_swept_files_go_by_what_tells_them_apart():
    swept = '[sweep]\nWords = ["en/words.txt", "es/words.txt"]\nshards = ["1:25,2:30"]'
    Path("in/study.toml").write_text(STUDY.replace(ARMS, swept))
    asked = read_study(Path("in/study.toml"))
    (name, first), _ = sweep_arms(asked["arms"], asked["sweep"])[0].items()
    assert name == "words=en/words.txt, shards=1:25 2:30"
    assert (first["words"], "shard_every" in first) == (Path("in/en/words.txt"), False)
    with pytest.raises(dw.InputError, match="Words is swept, so no flag"):
        read_study(Path("in/study.toml"), {"words": Path("mine.txt")})


@pytest.mark.parametrize("line", ["resume", "evaluate", "export --out a.csv", "polish --out a.npz"])
def test_a_study_given_for_a_run_is_named_as_one(capsys, line):
    Path("study.json").write_text("{}")
    assert main([*line.split(), "."]) == 2
    assert "is a study, not a run: name one of its runs" in capsys.readouterr().err
