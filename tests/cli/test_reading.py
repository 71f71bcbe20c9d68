import json

import pandas as pd


def test_a_suggested_mapping_reads_the_file(cli, tmp_path):
    file, mapping = tmp_path / "theirs.csv", tmp_path / "mapping.json"
    file.write_text("Subject;Zahn;PPD_MB\n007;14;5,5\n")
    refused = cli("convert", file)
    assert refused.status == 2 and "periolens mapping" in refused.err
    assert "--numbering" in cli("mapping", file).err
    made = cli("mapping", file, "--numbering", "fdi", "--blank-teeth", "missing", "-o", mapping)
    assert "UR4,5,14,present,5.5" in made.err
    assert json.loads(mapping.read_text())["columns"]["PPD_MB"] == "pd_mb"
    assert "\n007,5,present,5.5," in cli("convert", file, "--mapping", mapping).out


def test_bad_rows_stop_the_command_unless_they_are_skipped(cli, tmp_path):
    file, out, bad = (tmp_path / name for name in ("exams.csv", "out.csv", "bad.csv"))
    file.write_text("patient,tooth,pd_b\na,3,25\na,49,2\nb,3,2\n")
    arguments = ["convert", file, "--blank-teeth", "missing", "-o", out, "--bad-rows", bad]
    stopped = cli(*arguments)
    assert stopped.status == 2 and not out.exists()
    assert "exams.csv, row 2, column pd_b" in stopped.err and "row 3, column tooth" in stopped.err
    assert pd.read_csv(bad)["row"].tolist() == [2, 3]
    assert "Left out 1 exam" in cli(*arguments, "--skip-bad").err
    assert set(pd.read_csv(out)["patient"]) == {"b"}


def test_the_file_that_is_read_is_never_written(cli, tmp_path):
    file = tmp_path / "exams.csv"
    file.write_text("tooth,pd_b\n3,25\n")
    assert "already in use" in cli("convert", file, "--bad-rows", file).err
    assert "already in use" in cli("convert", file, "-o", file).err
    assert "already in use" in cli("convert", tmp_path, "-o", file).err
    assert file.read_text() == "tooth,pd_b\n3,25\n"


def test_files_with_different_columns_are_scored_under_one_header(cli, tmp_path):
    (tmp_path / "a.csv").write_text("patient,tooth,pd_b\na,3,2\n")
    (tmp_path / "b.csv").write_text("patient,visit,tooth,pd_b\nb,recall,3,5\n")
    for name, read in (("out.parquet", pd.read_parquet), ("out.txt", pd.read_csv)):
        files = tmp_path / "a.csv", tmp_path / "b.csv"
        assert cli("score", *files, "--blank-teeth", "missing", "-o", tmp_path / name).status == 0
        scores = read(tmp_path / name)
        assert scores["visit"].fillna("").tolist() == ["", "recall"]
        assert scores["deepest_mm"].tolist() == [2, 5]


def test_a_file_that_is_not_there(cli):
    outcome = cli("convert", "nowhere.csv")
    assert (outcome.status, outcome.out) == (2, "")
    assert "nowhere.csv: there is no such file" in outcome.err
