import datetime as dt
import io
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from periolens.records.database import open_records
from periolens.records.patients import add_patient, find_patients
from periolens.records.sqlite import records_file
from periolens.records.visits import start_visit


def write_exams(path, *exams):
    rows = [(*exam, tooth) for exam in exams for tooth in range(1, 33)]
    pd.DataFrame(rows, columns=["patient", "date", "pd_b", "tooth"]).to_csv(path, index=False)
    return path


@pytest.fixture
def clinic(tmp_path):
    exams = ("007", "2024-03-01", 3), ("007", "2023-01-01", 6), ("8", "2024-01-01", 2)
    return write_exams(tmp_path / "clinic.csv", *exams)


def exported(cli, *options):
    table = pd.read_csv(io.StringIO(cli("export", *options).out), dtype={"patient": str})
    return table[table.tooth == 1][["patient", "date", "pd_b", "visit_kind"]].to_numpy().tolist()


@pytest.mark.usefixtures("each_database")
def test_importing_twice_adds_nothing_and_overwrites_nothing(cli, clinic, tmp_path):
    assert "Patients added: 2. Visits added: 3." in cli("import", clinic).err
    assert "Visits added: 0. Already in the records: 3." in cli("import", clinic).err
    changed = write_exams(tmp_path / "changed.csv", ("8", "2024-01-01", 9))
    assert "with other findings: 1. See 8 on 2024-01-01." in cli("import", changed).err
    assert exported(cli) == [
        ["007", "2023-01-01", 6, "baseline"],
        ["007", "2024-03-01", 3, "maintenance"],
        ["8", "2024-01-01", 2, "baseline"],
    ]
    assert exported(cli, "--patient", "8") == [["8", "2024-01-01", 2, "baseline"]]
    assert cli("export", "--patient", "9").status == 2


def test_an_export_has_no_names_and_rebuilds_the_visits(cli, clinic, tmp_path, monkeypatch):
    records = open_records()
    patient = add_patient(records, "007", "Zoe Secret")
    cli("import", clinic)
    start_visit(records, patient.id, dt.date(2024, 3, 1), "re-evaluation")
    cli("export", "-o", tmp_path / "all.csv")
    before = cli("export").out
    assert "Secret" not in before
    assert "Visits added: 0." in cli("import", tmp_path / "all.csv").err
    monkeypatch.setenv("PERIOLENS_HOME", str(tmp_path / "elsewhere"))
    assert "Visits added: 4." in cli("import", tmp_path / "all.csv").err
    assert cli("export").out == before


@pytest.mark.usefixtures("each_database")
def test_an_import_is_all_or_nothing(cli, tmp_path):
    late = write_exams(tmp_path / "late.csv", ("1", "2024-01-01", 3), ("2", "2099-01-01", 3))
    assert "Patient 2: A visit on 2099-01-01" in cli("import", late).err
    assert find_patients(open_records()) == []


def test_an_exam_without_patient_or_date_needs_them_named(cli, tmp_path):
    file = tmp_path / "one.csv"
    pd.DataFrame({"tooth": range(1, 33), "pd_b": 4}).to_csv(file, index=False)
    assert "--patient" in cli("import", file).err
    assert "--date" in cli("import", file, "--patient", "5").err
    cli("import", file, "--patient", "5", "--date", "2024-02-03")
    assert exported(cli) == [["5", "2024-02-03", 4, "baseline"]]
    named = write_exams(tmp_path / "named.csv", ("6", "2024-01-01", 3))
    assert "--patient was not used" in cli("import", named, "--patient", "5").err


def test_names_in_an_imported_file_are_not_exported(cli, clinic):
    private = {"Name": "Secret", "last_name": "Secret", "Date of birth": "Secret"}
    pd.read_csv(clinic).assign(**private, clinic_name="North").to_csv(clinic, index=False)
    cli("import", clinic)
    table = cli("export").out
    assert "North" in table
    assert "Secret" not in table


def test_an_exam_is_not_added_to_someone_of_the_other_sex(cli, clinic):
    add_patient(open_records(), "8", "Ann Other", sex="female")
    pd.read_csv(clinic).assign(sex="male").to_csv(clinic, index=False)
    assert "Patient 8: The records have a female patient" in cli("import", clinic).err
    assert "hold no visit" in cli("export").err


def test_text_that_is_not_unicode_gets_a_message(cli):
    assert "valid Unicode" in cli("export", "--patient", "\udcff").err


@pytest.mark.usefixtures("each_database")
def test_open_dental_tables_are_imported(cli, tmp_path):
    exams, measures = tmp_path / "perioexam.csv", tmp_path / "periomeasure.csv"
    exams.write_text("PerioExamNum,PatNum,ExamDate\n1,42,2024-02-03\n")
    measures.write_text(
        "PerioExamNum,SequenceType,IntTooth,ToothValue,MBvalue,Bvalue,DBvalue,MLvalue,Lvalue,DLvalue\n"
        + "".join(f"1,4,{tooth},-1,5,3,6,4,-1,11\n" for tooth in range(1, 33))
    )
    assert "Visits added: 1." in cli("import", exams, measures).err
    exams.write_text("PerioExamNum,PatNum,ExamDate\n1,42,2024-03-02\n")
    assert "Visits added: 0." in cli("import", exams, measures).err
    assert exported(cli) == [["42", "2024-02-03", 3, "baseline"]]


def test_backup_and_restore(cli, clinic, tmp_path):
    backup = tmp_path / "backup.sqlite"
    cli("import", clinic)
    before = exported(cli)
    assert cli("backup", backup).status == 0
    assert "overwrites nothing" in cli("backup", backup).err
    assert "there is no folder" in cli("backup", f"{tmp_path}/unplugged/").err

    running = open_records()
    add_patient(running, "later")
    assert "--replace" in cli("restore", backup).err
    assert cli("restore", backup, "--replace").status == 0
    assert exported(cli) == before
    assert find_patients(running, "later") == []
    (kept,) = records_file().parent.glob("before-restore-*")
    assert len(find_patients(open_records(kept), "later")) == 1

    running.dispose()
    sound = records_file().read_bytes()
    page_of_visits = sound.index(b'"findings"') // 4096 * 4096
    for damaged in (
        b"damaged" * 1000,
        sound[:page_of_visits] + b"\xff" * 4096 + sound[page_of_visits + 4096 :],
        sound.replace(b'"status":[', b'"status":}'),
    ):
        records_file().write_bytes(damaged)
        assert cli("export").status == 2
        assert cli("restore", backup, "--replace").status == 0
        assert exported(cli) == before


def test_records_in_use_are_not_taken_for_damaged_ones(cli, clinic, tmp_path, monkeypatch):
    monkeypatch.setattr("periolens.records.sqlite.LOCK_PATIENCE_S", 0)
    assert "dashboard's account" in cli("backup", tmp_path / "empty").err
    cli("import", clinic)
    with closing(sqlite3.connect(records_file())) as importing:
        importing.execute("BEGIN EXCLUSIVE")
        assert "locked" in cli("restore", tmp_path / "empty", "--replace").err
    assert len(exported(cli)) == 3


@pytest.mark.usefixtures("each_database")
def test_a_bad_backup_changes_nothing(cli, clinic, tmp_path):
    cli("import", clinic)
    before = exported(cli)
    newer, cut = tmp_path / "newer", tmp_path / "cut"
    cli("backup", newer)
    cut.write_bytes(newer.read_bytes()[:20_000])
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    for file in (clinic, cut, newer, tmp_path / "absent"):
        assert cli("restore", file, "--replace").status == 2
    assert exported(cli) == before
