import pytest
from streamlit.testing.v1 import AppTest

from periolens.formats.options import Options

AMBIGUOUS = ("exams.csv", b"tooth,pd_b\n14,5\n", "text/csv")


def exams_page():
    import streamlit as st

    from periolens_dashboard.ui.uploads import upload_exams

    st.session_state["read"] = upload_exams("Exams", "exams")


def table_page():
    import streamlit as st

    from periolens_dashboard.ui.uploads import upload_table

    st.session_state["read"] = upload_table("Table", "table")


def upload(page, files):
    app = AppTest.from_function(page, default_timeout=60).run()
    app.file_uploader[0].set_value(files).run()
    assert not app.exception
    return app


def test_questions_have_no_default_and_answers_can_be_changed():
    app = upload(exams_page, [AMBIGUOUS])
    assert app.session_state["read"] is None and app.radio[0].value is None
    app.radio[0].set_value("fdi").run().radio[1].set_value("missing").run()
    read = app.session_state["read"]
    assert read.pd_mm[0, 4, 1] == 5
    assert app.run().session_state["read"] is read
    assert app.radio[0].set_value("universal").run().session_state["read"].pd_mm[0, 13, 1] == 5


def test_another_file_is_asked_about_afresh():
    app = upload(exams_page, [AMBIGUOUS])
    app.radio[0].set_value("fdi").run()
    app.file_uploader[0].set_value([("other.csv", b"tooth,pd_b\n15,5\n", "text/csv")]).run()
    assert [radio.value for radio in app.radio] == [None]


def test_a_saved_mapping_answers_the_questions():
    saved = Options(numbering="fdi", blank_teeth="missing").to_json().encode()
    app = upload(exams_page, [AMBIGUOUS, ("mapping.json", saved, "application/json")])
    assert not app.radio and app.session_state["read"].pd_mm[0, 4, 1] == 5


def test_a_table_is_read_or_its_fault_is_shown():
    app = upload(table_page, ("a.csv", b"a;b\n1,5;x\n", "text/csv"))
    assert app.session_state["read"].to_dict("list") == {"a": [1.5], "b": ["x"]}
    app.file_uploader[0].set_value(("a.xlsx", b"not a workbook", "text/csv")).run()
    assert app.session_state["read"] is None and "damaged" in app.error[0].value


def tooth_3(patient, depth, name="exams.csv"):
    rows = f"patient,tooth,pd_b\n{patient},3,{depth}\n"
    return name, rows.encode(), "text/csv"


def add(app, file):
    uploader = app.file_uploader[0]
    uploader._files = uploader._get_files_to_register()  # As in a browser, earlier files stay.
    uploader.upload(*file).run()
    assert not app.exception
    return app.session_state["read"]


@pytest.mark.parametrize("name", ["exams.csv", "exams (1).csv"])
def test_a_corrected_file_replaces_the_faulty_one_and_keeps_its_answers(name):
    app = upload(exams_page, [tooth_3("a", 55)])
    assert "1 fault" in app.error[0].value
    app.session_state["exams:read"].answer(blank_teeth="missing")
    read = add(app, tooth_3("a", 5, name))
    assert read.pd_mm[:, 2, 1].tolist() == [5]
    assert "replaces the earlier exams" in app.caption[0].value


def test_a_file_that_corrects_nothing_is_read_beside_the_others():
    app = upload(exams_page, [tooth_3("a", 4)])
    add(app, tooth_3("b", 5))
    assert app.radio[0].set_value("missing").run().session_state["read"].pd_mm[1, 2, 1] == 5
    app = upload(exams_page, [tooth_3("a", 55)])
    assert add(app, tooth_3("b", 5, "other.csv")) is None
    assert "1 fault" in app.error[0].value


def test_a_file_whose_bad_exams_were_left_out_stays_in_use():
    rows = b"patient,tooth,pd_b\na,3,55\nb,3,4\n"
    app = upload(exams_page, [("exams.csv", rows, "text/csv")])
    app.session_state["exams:read"].answer(blank_teeth="missing", skip_bad=True)
    assert list(app.run().session_state["read"].text("patient")) == ["b"]
    add(app, tooth_3("c", 5))
    app.session_state["exams:read"].answer(blank_teeth="missing", skip_bad=True)
    assert list(app.run().session_state["read"].text("patient")) == ["b", "c"]


def test_a_damaged_file_is_replaced_by_one_of_its_name():
    app = upload(exams_page, [("exams.csv", b"", "text/csv")])
    assert app.error
    add(app, tooth_3("a", 5))
    assert not app.error
