import csv
import json
import subprocess
import sys

import pandas as pd
import pytest

import deap_wordle as dw
from deap_wordle.runs.folder import Progress, RunFolder
from deap_wordle.runs.tables import add_rows, shard_rows
from tests.reports.pedigrees import FOUNDER, write_run


def test_floats_come_back_exactly(recorded):
    run, logbook = recorded
    for name in "fitness_mean", "win_rate_mean", "diversity", "tail_length":
        assert run.generations[name].tolist() == logbook.select(name)


def test_missing_parents_and_deaths_are_na(known):
    table = known.individuals.set_index("id")[["parent", "mate", "death"]]
    assert (table.dtypes == "Int64").all()
    assert table.loc[[3, 4, 5, 16]].to_numpy(na_value=-1).tolist() == [
        [-1, -1, 2],
        [3, 1, 3],
        [2, -1, 2],
        [13, -1, -1],
    ]


def test_an_operator_may_be_called_na(tmp_path):
    run = write_run(tmp_path, [[(FOUNDER, 1)], [((0, None, "NA"), 1)]])
    assert run.individuals["operator"].tolist() == ["founder", "NA"]


def test_rows_that_are_still_being_written_are_left_out(known):
    RunFolder(known.path).write_progress(Progress(2, 4, False, 16))
    for name, cut in ("generations.csv", 5), ("individuals.csv", 9), ("scores.csv", 30):
        (known.path / name).write_bytes((known.path / name).read_bytes()[:-cut])
    run = dw.load_run(known.path)
    assert (len(run.generations), len(run.scores), run.individuals["id"].max()) == (4, 16, 14)
    assert run.individuals["id"][run.individuals["death"].isna()].tolist() == [11, 12, 13, 14]
    assert (run.champion_id, run.finished) == (None, False)


@pytest.mark.parametrize(
    ("name", "line", "change", "why"),
    [
        ("generations.csv", 1, lambda s: s.replace(b"diversity", b"x"), "no column diversity"),
        ("generations.csv", 3, lambda s: s.replace(b",50,", b",many,"), "vocabulary cannot be"),
        ("generations.csv", 3, lambda s: b"0" + s[1:], "generation is 0, not 1"),
        ("generations.csv", 4, lambda s: s[:20] + b"\n", "is missing"),
        ("individuals.csv", 2, lambda s: b"7," + s, "too many values"),
        ("individuals.csv", 6, lambda s: s[:-1] + b",1\n", "saw 16"),
        ("individuals.csv", 6, lambda s: s.replace(b"4,1,3", b"4,1,3.5"), "parent cannot be"),
        ("individuals.csv", 6, lambda s: b"5" + s[1:], "id is 5, not 4"),
        ("individuals.csv", 7, lambda s: b"\xff" + s, "id cannot be"),
        ("individuals.csv", 7, lambda s: s[:-3] + b"\0\0\n", "not text"),
        ("individuals.csv", 18, lambda s: b"", "the run wrote 17 rows"),
        ("scores.csv", 5, lambda s: b"\n" + s, "generation is missing"),
        ("scores.csv", 9, lambda s: s.replace(b"1,3,3", b"1,3,9"), "no id 9 has been born"),
        ("scores.csv", 21, lambda s: s[:-1], "the run wrote 20 rows"),
    ],
)
def test_damage_is_named_by_file_and_line(known, name, line, change, why):
    lines = (known.path / name).read_bytes().splitlines(keepends=True)
    lines[line - 1] = change(lines[line - 1])
    (known.path / name).write_bytes(b"".join(lines))
    with pytest.raises(dw.InputError, match=rf"{name}.*line {line}\b.*{why}"):
        dw.load_run(known.path)


def test_other_folders_are_refused(known, tmp_path):
    with pytest.raises(dw.InputError, match="not a run folder"):
        dw.load_run(tmp_path)
    (known.path / "scores.csv").unlink()
    with pytest.raises(dw.InputError, match=r"scores\.csv: No such file"):
        dw.load_run(known.path)
    (known.path / "run.json").write_text(json.dumps({"format_version": 1, "run": {"seed": 0}}))
    with pytest.raises(dw.InputError, match=r"run\.json: damaged"):
        dw.load_run(known.path)


def test_shards_name_each_word_and_its_generation(real):
    assert real.shards["word"].tolist() == list(real.champion.words)
    known = real.shards.groupby("generation").size().cumsum()
    assert len(known) > 1
    assert known.to_dict() == real.generations["vocabulary"].drop_duplicates().to_dict()


def test_words_stay_text(known):
    words = ["слово", "nan", "null", "true", "00123", "=1+1", '-"a,b', "1e5", "año"]
    folder = RunFolder(known.path)
    folder.progress.unlink()
    add_rows(folder, {}, shard_rows(folder, {}, words, [(0, 2), (3, 8), (5, 9)]))
    assert dw.load_run(known.path).shards.to_dict("list") == {
        "word": words[:8],  # the run has not got to generation 5
        "generation": [0, 0, 3, 3, 3, 3, 3, 3],
    }
    with open(folder.shards, encoding="utf-8") as file:
        cells = [row["word"] for row in csv.DictReader(file)]
    assert cells[0] == "слово" and all(cell[0] == '"' for cell in cells[3:8])


def test_effort_is_summed_from_the_start(real):
    last = real.effort.iloc[-1]
    assert last[["generation", "evaluations", "games"]].tolist() == [6, 77, 77 * 16]
    for name in "seconds", "cpu_seconds":
        assert 0 < last[name] == pytest.approx(real.generations[name].sum())


def test_statistics_do_not_import_the_plotting_libraries(known):
    code = (
        "import sys, deap_wordle as dw; dw.reports.ancestry(dw.load_run(sys.argv[1]));"
        "print({'seaborn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, known.path], text=True) == "set()\n"


def test_the_logbook_and_the_folder_agree(recorded):
    run, logbook = recorded
    frame = dw.logbook_frame(logbook).rename(columns={"gen": "generation"})
    shared = run.generations.columns.drop(["seconds", "cpu_seconds"])
    pd.testing.assert_frame_equal(frame[shared], run.generations[shared], check_dtype=False)
