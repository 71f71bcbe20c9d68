"""What several users and several servers need of the records."""

import datetime as dt
import io
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE, Popen
from sys import executable

import pandas as pd
import pytest

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.records import exchange, patients, schema, visits
from periolens.records.access import log_access, read_log, used_by
from periolens.records.backups import back_up, restore
from periolens.records.database import UnavailableError, open_records, transaction
from periolens.records.entries import Editor
from periolens.records.exchange import export_exams, import_exams

DAY = dt.date(2024, 5, 6)
MOUTH = Exams.build([Status.PRESENT] * 32, pd_mm=4.5, note="é 王 \U0001f9b7")
OPEN_ON_CUE = (
    "import alembic.command, psycopg; from periolens.records.database import open_records; "
    "print(flush=True); input(); open_records()"
)


def fill(records):
    patient = patients.add_patient(records, "007", "Zoë 王", dt.date(1970, 5, 7), "female")
    visit = visits.start_visit(records, patient.id, DAY, "baseline", MOUTH, by="Ann")
    visits.save_additions(records, visit.id, {"stage": "III"})
    visit, results = visits.get_visit(records, visit.id), {"p": 0.1 + 0.2, "grade": None}
    visits.sign_visit(records, visit, Editor("a", 0), by="Kim", results=results, model_version="1")
    visits.amend_visit(used_by(records, "kim@clinic.example"), visit.id, "Misheard")
    return visit


def every_row(records):
    with transaction(records) as connection:
        tables = schema.metadata.sorted_tables
        return [sorted(map(repr, connection.execute(table.select()))) for table in tables]


def test_an_imported_visit_has_the_kind_that_its_file_states():
    records = open_records()
    said = [{}, {"visit": "Re-Evaluation"}, {"visit": "baseline", "visit_kind": "maintenance"}]
    for day, details in enumerate([*said, {"visit_kind": 7}], 1):
        exam = Exams.build([Status.PRESENT] * 32, pd.DataFrame([details]), pd_mm=day)
        import_exams(records, exam, patient="1", date=DAY.replace(day=day))
    kinds = export_exams(records).text("visit_kind").tolist()
    assert kinds == ["baseline", "re-evaluation", "maintenance", "maintenance"]


def test_servers_that_start_at_once_on_an_empty_database_all_come_up(each_database):
    started = [Popen([executable, "-c", OPEN_ON_CUE], stdin=PIPE, stdout=PIPE) for _ in range(2)]
    for process in started:
        process.stdout.readline()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda process: process.communicate(b"\n"), started))
    assert [process.returncode for process in started] == [0, 0]


def test_imports_at_once_add_a_visit_once(records):
    with ThreadPoolExecutor(4) as pool:
        done = pool.map(lambda _: import_exams(records, MOUTH, patient="1", date=DAY), range(4))
        assert sorted(each.visits for each in done) == [0, 0, 0, 1]


def test_the_records_can_be_written_while_they_are_exported(records, monkeypatch):
    monkeypatch.setattr(exchange, "_PATIENTS_AT_ONCE", 1)
    for number in "123":
        import_exams(records, MOUTH, patient=number, date=DAY)
    (second,) = patients.find_patients(records, "2")
    exams = export_exams(records, progress=lambda *_: patients.delete_patient(records, second.id))
    assert list(exams.text("patient")) == ["1", "3"]


def test_a_visit_names_everyone_who_charted(records):
    visit = visits.start_visit(records, patients.add_patient(records, "1").id, DAY, "baseline")
    for step, name in enumerate(["Joann", "ann", "Joann", ""], start=1):
        visits.save_chart(records, visit.id, MOUTH, Editor("a", 0), step, by=name)
    assert visits.get_visit(records, visit.id).charted_by == "Joann; ann"


def test_the_log_says_who_did_what_and_outlives_the_patient(records, cli):
    visit, ann = fill(records), used_by(records, "ann@clinic.example")
    log_access(records, "opened patient", "007")
    log_access(ann, "opened patient", "8")
    export_exams(ann)
    cli("export", "--patient", "007")
    patients.delete_patient(ann, visit.patient.id)
    log = pd.read_csv(io.StringIO(cli("access-log", "--patient", "007").out))
    assert list(log.action) == ["reopened signed visit", "exported", "exported", "deleted patient"]
    assert log.user[2].endswith("(command line)")
    assert list(read_log(records, user=log.user[2].split(" (")[0]).action) == ["exported"]
    assert len(read_log(records, user="Ann@clinic.example")) == 3
    assert cli("access-log", "--since", "2999-01-01").out.count("\n") == 1


def test_a_backup_goes_to_postgresql_and_back_unchanged(postgres, tmp_path, monkeypatch):
    fill(open_records())
    original = every_row(open_records())
    assert all(original)
    back_up(tmp_path / "from-sqlite")
    monkeypatch.setenv("PERIOLENS_DATABASE_URL", postgres.new_database())
    assert restore(tmp_path / "from-sqlite") == (1, None)
    assert every_row(open_records()) == original
    back_up(tmp_path / "from-postgresql")
    monkeypatch.delenv("PERIOLENS_DATABASE_URL")
    monkeypatch.setenv("PERIOLENS_HOME", str(tmp_path / "elsewhere"))
    restore(tmp_path / "from-postgresql")
    assert every_row(open_records()) == original


def test_restoring_sets_the_present_records_aside_and_keeps_the_log(records, tmp_path):
    fill(records)
    back_up(tmp_path / "backup")
    patients.add_patient(records, "later")
    log_access(used_by(records, "ann"), "opened patient", "later")
    _, kept = restore(tmp_path / "backup", replace=True)
    assert patients.find_patients(records, "later") == []
    assert len(patients.find_patients(open_records(kept), "later")) == 1
    assert list(read_log(records).patient) == ["007", "later"]


def test_a_dropped_connection_is_an_error_within_a_write_and_unnoticed_between(
    postgres, monkeypatch
):
    monkeypatch.setenv("PERIOLENS_DATABASE_URL", postgres.new_database())
    records = open_records()
    with pytest.raises(UnavailableError):
        import_exams(
            records, MOUTH, patient="1", date=DAY, progress=lambda *_: postgres.drop_connections()
        )
    assert patients.find_patients(records) == []
    postgres.drop_connections()
    assert import_exams(records, MOUTH, patient="1", date=DAY).visits == 1


def test_a_full_disk_is_called_so(records):
    statements = {
        "sqlite": ["PRAGMA max_page_count = 1", "CREATE TABLE more (text)"],
        "postgresql": ["DO $$ BEGIN RAISE disk_full; END $$"],
    }
    with (
        pytest.raises(UnavailableError, match="their disk is full"),
        transaction(records, writes=True) as connection,
    ):
        for statement in statements[records.name]:
            connection.exec_driver_sql(statement)


@pytest.mark.parametrize(
    "address", ["secret", "mysql://a:secret@127.0.0.1/b", "postgresql://a:secret@127.0.0.1:x/b"]
)
def test_a_bad_address_is_refused_without_repeating_it(address, monkeypatch):
    monkeypatch.setenv("PERIOLENS_DATABASE_URL", address)
    with pytest.raises(InputError, match="must be written as") as refusal:
        open_records()
    assert "secret" not in str(refusal.value)
