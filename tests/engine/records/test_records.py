import datetime as dt
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.records import patients, schema, visits
from periolens.records.codec import encode
from periolens.records.database import MIGRATIONS, open_records
from periolens.records.entries import ConflictError, DeletedError, Editor
from periolens.records.sqlite import records_file

DAY = dt.date(2024, 5, 6)
ONE, OTHER = Editor("one", base=0), Editor("other", base=0)
SQLITE_ONLY = pytest.mark.parametrize("each_database", ["sqlite"])


def mouth(depth, **more):
    return Exams.build([Status.PRESENT] * 32, pd_mm=depth, **more)


@pytest.fixture
def patient(records):
    return patients.add_patient(records, "007", "Zoë O'Neil-Müller", dt.date(1970, 5, 7), "female")


@pytest.fixture
def visit(records, patient):
    return visits.start_visit(records, patient.id, DAY, "baseline")


def depth(records, visit):
    return visits.get_visit(records, visit.id).exam.pd_mm[0, 0, 0]


def sign(records, visit, editor):
    visits.sign_visit(records, visit, editor, by="Dr A", results={"ppc": "E"}, model_version="1")


def test_the_migrations_build_the_schema(records):
    assert ScriptDirectory(MIGRATIONS).get_current_head() == schema.VERSION
    with records.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@SQLITE_ONLY
def test_current_records_open_without_alembic(records):
    code = "import sys, periolens.records.database as d; d.open_records(); print(*sys.modules)"
    assert b"alembic" not in subprocess.check_output([sys.executable, "-c", code]).split()


def test_newer_records_and_another_programs_are_refused(records):
    for version, told in (("9999", "newer version"), ("ae1027a6acf", "another program")):
        with records.begin() as connection:
            connection.execute(sa.text(f"UPDATE alembic_version SET version_num = '{version}'"))
        with pytest.raises(InputError, match=told):
            open_records()


@SQLITE_ONLY
def test_only_the_owner_can_read_the_folder(records):
    modes = [path.stat().st_mode & 0o777 for path in (records_file().parent, records_file())]
    assert os.name == "nt" or modes == [0o700, 0o600]


def test_a_data_folder_that_cannot_be_made_gets_a_message(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PERIOLENS_HOME", str(tmp_path / "file"))
    with pytest.raises(InputError, match="cannot be used"):
        open_records()


def test_search_finds(records, patient):
    patients.add_patient(records, "8", "Ann Other")
    for text in ("zoe", "MULL", "o'n zo", "Müller, Zoë", "007", "7", "1970-05"):
        assert patients.find_patients(records, text) == [patient], text
    assert patients.find_patients(records, patient.title) == [patient]


def test_search_misses_and_recent_patients(records, patient):
    other = patients.add_patient(records, "8", "王小明")
    assert patients.find_patients(records, "王") == [other]
    for text in ("%", "_", "zoe smith", "' OR 1=1 --"):
        assert patients.find_patients(records, text) == []
    assert patients.find_patients(records) == [other, patient]
    patients.mark_opened(records, patient.id)
    assert patients.find_patients(records, limit=1) == [patient]
    patients.update_patient(records, replace(patient, name="Zoë Smith"))
    assert patients.find_patients(records, "muller") == []


@SQLITE_ONLY
def test_a_chart_opens_though_nothing_can_be_written(records, patient):
    other = patients.add_patient(records, "8")
    with records.begin() as connection:
        connection.exec_driver_sql("PRAGMA query_only = ON")
    patients.mark_opened(records, patient.id)
    assert patients.find_patients(records) == [other, patient]


def test_impossible_patients_and_visits_are_refused(records, patient, visit):
    with pytest.raises(InputError, match="has this chart number"):
        patients.add_patient(records, " 007 ")
    with pytest.raises(InputError, match="needs a chart number"):
        patients.add_patient(records, " ")
    with pytest.raises(InputError, match="birth date"):
        patients.update_patient(records, replace(patient, birth_date=dt.date(2024, 5, 7)))
    for day in (dt.date(1970, 5, 6), dt.date(2999, 1, 1)):
        with pytest.raises(InputError, match="birth or in the future"):
            visits.start_visit(records, patient.id, day, "baseline")


def test_age_is_that_of_the_day(records, visit):
    assert visit.exam.number("age") == 53
    visits.change_visit(records, visit.id, dt.date(2024, 5, 7), "maintenance")
    assert visits.get_visit(records, visit.id).exam.number("age") == 54


def test_an_age_or_sex_taken_off_the_record_leaves_the_chart(records, patient, visit):
    visits.save_chart(records, visit.id, visit.exam_with({"smoking": "never"}), ONE, 1)
    for born in (dt.date(1900, 1, 1), None):
        patients.update_patient(records, replace(patient, birth_date=born, sex=None))
        assert set(visits.get_visit(records, visit.id).exam.info) == {"patient", "date", "smoking"}


def test_a_double_click_starts_one_visit(records, patient, visit):
    assert visits.start_visit(records, patient.id, DAY, "baseline").id == visit.id
    visits.save_chart(records, visit.id, mouth(3), ONE, 1)
    assert visits.start_visit(records, patient.id, DAY, "baseline").id != visit.id


def test_saves_may_come_late_or_twice_but_not_from_a_stale_editor(records, visit):
    visits.save_chart(records, visit.id, mouth(4), ONE, 1)
    visits.save_chart(records, visit.id, mouth(5), ONE, 3, by="Hygienist")
    visits.save_chart(records, visit.id, mouth(9), ONE, 2)
    with pytest.raises(ConflictError):
        visits.save_chart(records, visit.id, mouth(9), OTHER, 7)
    saved = visits.get_visit(records, visit.id)
    assert (depth(records, visit), saved.charted_by) == (5, "Hygienist")
    visits.save_chart(records, visit.id, mouth(6), Editor("other", saved.revision), 7)
    with pytest.raises(ConflictError):
        visits.save_chart(records, visit.id, mouth(9), ONE, 4)


def test_of_editors_saving_at_once_exactly_one_wins(records, visit):
    def save(number):
        try:
            visits.save_chart(records, visit.id, mouth(number), Editor(str(number), 0), 1)
        except ConflictError:
            return None
        return number

    with ThreadPoolExecutor(6) as pool:
        assert list(filter(None, pool.map(save, range(1, 7)))) == [depth(records, visit)]


def test_a_visit_whose_day_kind_or_patient_has_changed_is_not_signed_unseen(
    records, patient, visit
):
    for change in (
        lambda: visits.change_visit(records, visit.id, DAY, "maintenance"),
        lambda: visits.change_visit(records, visit.id, dt.date(2020, 1, 1), "maintenance"),
        lambda: patients.update_patient(records, replace(patient, birth_date=dt.date(1990, 1, 1))),
    ):
        seen = visits.get_visit(records, visit.id)
        change()
        with pytest.raises(ConflictError, match="just been changed"):
            sign(records, seen, ONE)


def test_signing_freezes_and_an_amendment_keeps_what_was_signed(records, patient, visit):
    visits.save_chart(records, visit.id, mouth(4), ONE, 1)
    with pytest.raises(ConflictError, match="just been changed"):
        sign(records, visit, ONE)
    visits.save_additions(records, visit.id, {"stage": "III", "grade": "B"})
    visits.save_additions(records, visit.id, {"grade": None})
    sign(records, visits.get_visit(records, visit.id), ONE)
    for change in (
        lambda: visits.save_chart(records, visit.id, mouth(9), ONE, 2),
        lambda: visits.save_additions(records, visit.id, {"stage": "I"}),
        lambda: visits.change_visit(records, visit.id, DAY, "maintenance"),
        lambda: visits.delete_visit(records, visit.id),
    ):
        with pytest.raises(ConflictError, match="signed"):
            change()
    patients.update_patient(records, replace(patient, birth_date=dt.date(1980, 1, 1)))
    signed = visits.get_visit(records, visit.id)
    assert signed.exam.number("age") == 53

    visits.amend_visit(records, visit.id, "Misheard")
    editor = Editor("later", signed.revision)
    visits.save_chart(records, visit.id, mouth(6), editor, 1)
    with pytest.raises(InputError, match="not deleted"):
        visits.delete_visit(records, visit.id)
    sign(records, visits.get_visit(records, visit.id), editor)
    first, second = visits.get_visit(records, visit.id).signatures
    assert [each.chart["findings"]["pd_mm"][0] for each in (first, second)] == [4, 6]
    assert (first.results, first.reason) == ({"ppc": "E"}, "")
    assert first.additions == {"stage": "III", "grade": None}
    assert second.reason == "Misheard"


def test_a_new_visit_inherits_the_dentition_and_no_measurement(records, patient):
    status = np.full(32, Status.PRESENT)
    status[:4] = Status.MISSING, Status.IMPLANT, Status.PONTIC, Status.PRESENT
    crown = np.arange(32) == 3
    depths = np.where(status == Status.MISSING, np.nan, 4)[:, None]
    reason = np.where(np.arange(32) == 0, 1, np.nan)
    exam = Exams.build(status, pd_mm=depths, crown=crown, abutment=2 * crown, loss_reason=reason)
    visits.start_visit(records, patient.id, DAY, "baseline", exam)
    # A visit in between, at which nothing was examined, forgets nothing.
    visits.start_visit(records, patient.id, DAY, "maintenance", Exams.build([0] * 32))
    new = visits.start_visit(records, patient.id, DAY, "re-evaluation").exam
    assert new.status[0].tolist() == [*status[:4], *[Status.UNEXAMINED] * 28]
    assert (new.crown[0, 3], new.abutment[0, 3], new.loss_reason[0, 0]) == (1, 2, 1)
    assert set(encode(new)["findings"]) == {"crown", "abutment", "loss_reason"}


@SQLITE_ONLY
def test_a_deleted_patient_leaves_no_trace_on_disk(records, patient, visit):
    visits.save_chart(records, visit.id, mouth(4, note="grinds at night"), ONE, 1)
    sign(records, visits.get_visit(records, visit.id), ONE)
    kept = patients.add_patient(records, "8", "Ann Other")

    def traces():
        stored = b"".join(path.read_bytes() for path in records_file().parent.iterdir())
        return [text in stored for text in (b"O'Neil", b"muller", b"grinds", b"1970-05-07")]

    assert all(traces())
    patients.delete_patient(records, patient.id)
    assert not any(traces())
    assert patients.find_patients(records) == [kept]
    with pytest.raises(DeletedError):
        visits.save_chart(records, visit.id, mouth(5), ONE, 2)
