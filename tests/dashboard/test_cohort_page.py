import pytest
from streamlit.testing.v1 import AppTest

from periolens.assessment import scores
from periolens.cohort import study
from periolens.formats.options import CHOICES
from periolens.profiles.model import shipped_person_model, shipped_tooth_model
from periolens.profiles.simulate import simulate
from periolens_dashboard.views.cohort import source


def cohort_page():
    from periolens_dashboard.ui.messages import input_errors_shown
    from periolens_dashboard.views.cohort import show

    with input_errors_shown():
        show()


def opened(monkeypatch, exams):
    monkeypatch.setattr(source, "_example", lambda today: exams)
    app = AppTest.from_function(cohort_page, default_timeout=120).run()
    assert not app.exception
    return app


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_a_filter_does_not_score_10_000_people_again(monkeypatch):
    exams, calls = simulate(10_000), []

    def counted(exams, **options):
        calls.append(len(exams))
        return scores.score(exams, **options)

    monkeypatch.setattr(study, "score", counted)
    app = opened(monkeypatch, exams)
    labelled(app.multiselect, "Filter by").select("sex").run()
    for sex in ("female", "male"):
        labelled(app.multiselect, "sex").set_value([sex]).run()
        n = (exams.text("sex") == sex).sum()
        assert any(f"{n:,} simulated exams" in it.value.replace("\\", "") for it in app.markdown)
    assert calls == [10_000]


def test_a_column_that_was_not_matched_stays_in_view(monkeypatch):
    app = opened(monkeypatch, simulate(20))
    app.segmented_control[0].set_value("Your files").run()
    rows = "".join(f"{tooth},2,5\n" for tooth in range(1, 33))
    file = "exams.csv", f"tooth,cal_mb,PPD_MB\n{rows}".encode(), "text/csv"
    labelled(app.file_uploader, "Exams, or the tables of NHANES or Open Dental").upload(*file).run()
    assert labelled(app.expander, "Files: **1 column not matched**").proto.expanded
    labelled(app.button, "Use the 1 suggested column name").click().run()
    assert not app.expander[0].proto.expanded


def test_a_classroom_offers_no_records(monkeypatch):
    monkeypatch.setenv("PERIOLENS_CLASSROOM", "1")
    app = opened(monkeypatch, simulate(20))
    assert app.segmented_control[0].options == ["Simulated", "Your files"]


@pytest.mark.parametrize(
    ("kind", "shipped"), [("PPC", shipped_person_model), ("TPC", shipped_tooth_model)]
)
def test_a_saved_model_is_loaded_and_put_away_again(monkeypatch, kind, shipped):
    app = opened(monkeypatch, simulate(20))
    label = f"Load a saved {kind} model"
    labelled(app.file_uploader, label).set_value(("bad.csv", b"a,b\n1,2\n", "text/csv")).run()
    assert "there is no column" in app.error[0].value
    saved = shipped().to_frame().assign(model="Elm Street").to_csv(index=False).encode()
    labelled(app.file_uploader, label).set_value(("elm.csv", saved, "text/csv")).run()
    assert any(f"{kind} model\\: Elm Street" in it.value for it in app.markdown)
    labelled(app.button, f"Use the shipped {kind} model").click().run()
    assert not any("Elm Street" in it.value for it in app.markdown)


def test_weights_outlive_an_answer_and_a_further_file_is_not_filtered_out(monkeypatch):
    app = opened(monkeypatch, simulate(20))
    app.segmented_control[0].set_value("Your files").run()

    files = []

    def upload(name, *ages):
        rows = "".join(f"{name}{age},03/04/2024,{age},2,3\n" for age in ages)
        files.append((f"{name}.csv", f"patient,date,age,w,pd_36_mb\n{rows}".encode(), "text/csv"))
        next(it for it in app.file_uploader if it.label.startswith("Exams")).set_value(files).run()

    def answer(*answers):
        for option, value in answers:
            radio = next(it for it in app.radio if CHOICES[option][value] in it.options)
            radio.set_value(value).run()

    def headline():
        return next(it.value for it in app.markdown if ":small[" in it.value).replace("\\", "")

    upload("a", 40, 50)
    answer(("dates", "day-first"), ("blank_teeth", "missing"))
    labelled(app.selectbox, "Survey weights").select("w").run()
    labelled(app.multiselect, "Filter by").select("age").run()
    answer(("dates", "month-first"))
    assert "weights w" in headline()
    upload("b", 90)
    answer(("dates", "day-first"), ("blank_teeth", "missing"))
    assert headline().startswith("**3 exams.**")
    assert "weights w" in headline()
    next(it for it in app.file_uploader if it.label.startswith("Exams")).set_value(None).run()
    assert not any(":small[" in it.value for it in app.markdown)
    upload("c", 30)
    answer(("dates", "day-first"), ("blank_teeth", "missing"))
    assert "weights w" not in headline()
