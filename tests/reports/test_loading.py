import numpy as np
import pandas as pd
import pytest
from deap import tools

import deap_wordle as dw
from tests.reports.pedigrees import DROPPED, FOUNDER, SURVIVES, write_run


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
    for name, cut in ("generations.csv", 5), ("individuals.csv", 9), ("scores.csv", 20):
        (known.path / name).write_bytes((known.path / name).read_bytes()[:-cut])
    run = dw.load_run(known.path)
    assert (len(run.generations), len(run.scores), run.individuals["id"].max()) == (4, 16, 14)
    assert run.individuals["id"][run.individuals["death"].isna()].tolist() == [11, 12, 13, 14]
    assert (run.champion_id, run.finished) == (None, False)


@pytest.mark.parametrize(
    ("name", "line", "change"),
    [
        ("generations.csv", 1, lambda s: s.replace(b"diversity", b"x")),
        ("generations.csv", 3, lambda s: s.replace(b",50,", b",many,")),
        ("generations.csv", 4, lambda s: s[:20] + b"\n"),
        ("individuals.csv", 2, lambda s: b"7," + s),
        ("individuals.csv", 6, lambda s: s[:-1] + b",1\n"),
        ("individuals.csv", 6, lambda s: s.replace(b"4,1,3", b"4,1,3.5")),
        ("individuals.csv", 7, lambda s: b"\xff" + s),
        ("individuals.csv", 7, lambda s: s[:-3] + b"\0\0\n"),
        ("scores.csv", 21, lambda s: b"x" + s),
    ],
)
def test_damage_is_named_by_file_and_line(known, name, line, change):
    lines = (known.path / name).read_bytes().splitlines(keepends=True)
    lines[line - 1] = change(lines[line - 1])
    (known.path / name).write_bytes(b"".join(lines))
    with pytest.raises(dw.InputError, match=rf"{name}, line {line}: damaged"):
        dw.load_run(known.path)


@pytest.mark.parametrize("name", ["generations.csv", "scores.csv", "individuals.csv"])
def test_a_table_that_lacks_rows_is_refused(known, copy_of_real, name):
    # Without a checkpoint the tables must agree, and with one they must be the run's own.
    for path in known.path / name, copy_of_real() / name:
        lines = path.read_bytes().splitlines(keepends=True)
        path.write_bytes(b"".join(lines[:1] + lines[5:]))
        with pytest.raises(dw.InputError, match=f"{name}|tables disagree"):
            dw.load_run(path.parent)
        path.unlink()
        with pytest.raises(dw.InputError, match=f"{name}: missing"):
            dw.load_run(path.parent)


def test_one_that_was_not_selected_is_dead(tmp_path):
    children = [((0, None, "a"), 1, DROPPED), ((0, None, "a"), 3)]
    run = write_run(tmp_path, [[(FOUNDER, 1)], [(SURVIVES, 2, DROPPED), *children]])
    assert run.scores["selected"].tolist() == [True, False, False, True]
    assert run.individuals["death"].fillna(-1).tolist() == [1, 1, -1]


def test_shards_name_each_word_and_its_generation(real):
    assert real.shards["word"].tolist() == list(real.champion.words)
    known = real.shards.groupby("generation").size().cumsum()
    assert len(known) > 1
    assert known.to_dict() == real.generations["vocabulary"].drop_duplicates().to_dict()


def test_words_stay_text(tmp_path):
    words = ["nan", "001", "=11", "1e5", "-1a", "año"]
    toolbox = dw.make_toolbox(words, rules=dw.Rules(3, "-=015aenoñ"), preset="attention", games=2)
    recorder = dw.Recorder(tmp_path)
    dw.ea_curriculum(toolbox.population(n=2), toolbox, 0, verbose=False, recorder=recorder)
    assert sorted(dw.load_run(tmp_path).shards["word"]) == sorted(words)


def test_effort_is_summed_from_the_start(real):
    last = real.effort.iloc[-1]
    assert last[["generation", "evaluations", "games"]].tolist() == [6, 77, 77 * 16]
    for name in "seconds", "cpu_seconds":
        assert 0 < last[name] == pytest.approx(real.generations[name].sum())


def test_the_logbook_and_the_folder_agree(recorded):
    run, logbook = recorded
    frame = dw.logbook_frame(logbook).rename(columns={"gen": "generation"})
    shared = run.generations.columns.drop(["seconds", "cpu_seconds"])
    pd.testing.assert_frame_equal(frame[shared], run.generations[shared], check_dtype=False)


def test_chapters_arrays_and_gaps():
    logbook = tools.Logbook()
    logbook.record(gen=0, note="start", fit={"avg": np.array([1.0, 2.0]), "deep": {"n": 7}})
    logbook.record(gen=1, best=(0.5,))
    logbook.record(gen=2, best=np.array([0.75]), fit={"avg": np.array([3.0, 4.0])}, size={"max": 9})
    expected = pd.DataFrame(
        [
            {"gen": 0, "note": "start", "fit.avg.0": 1.0, "fit.avg.1": 2.0, "fit.deep.n": 7},
            {"gen": 1, "best": 0.5},
            {"gen": 2, "best": 0.75, "fit.avg.0": 3.0, "fit.avg.1": 4.0, "size.max": 9},
        ]
    )
    pd.testing.assert_frame_equal(dw.logbook_frame(logbook), expected)


def test_other_values_stay_whole():
    logbook, matrix = tools.Logbook(), np.eye(2)
    logbook.record(words=["crane", "slate"], matrix=matrix, none=[])
    row = dw.logbook_frame(logbook).iloc[0]
    assert row["words"] == ["crane", "slate"]
    assert row["matrix"] is matrix
    assert row["none"] == []


def test_an_empty_logbook():
    assert dw.logbook_frame(tools.Logbook()).empty
