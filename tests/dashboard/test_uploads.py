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
