import re

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from periolens.exam import Exams, Status
from periolens.latent.builtin import counts
from periolens.latent.fitting import fit_classes
from periolens.latent.sample import Sample
from periolens_dashboard.views.diagnosis.shared import ANY_TEST, OWN, OWN_KEY, TAB_KEY
from tests.dashboard.reading import words


def script(exam, tab):
    import streamlit as st

    from periolens_dashboard import state
    from periolens_dashboard.views import diagnosis

    if exam is not None:
        state.open_in_chart(exam)
    st.session_state.update(tab)
    diagnosis.show()


def run(exam=None, **held):
    app = AppTest.from_function(script, args=(exam, held), default_timeout=120).run()
    assert not app.exception
    return app


def test_the_open_chart_offers_only_what_it_recorded():
    app = run(Exams.build([Status.PRESENT] * 32, pd_mm=np.full((32, 6), 2)))
    assert app.pills[0].options == ["Teeth present", "Depth"]
    assert "Simulated, because" not in words(app) and "NHANES mouths" in words(app)
    assert "Nothing is observed" in words(app.pills[0].set_value([]).run())


def test_hand_picked_teeth_are_simulated():
    app = run(**{"diagnosis:tooth set": "Hand-picked", "diagnosis:teeth": [2, 13, 29]})
    assert "of 2,000 simulated mouths" in words(app)


def test_a_sure_model_still_says_what_to_examine_next():
    lower_front = np.where(np.isin(np.arange(32), range(21, 27)), Status.PRESENT, Status.MISSING)
    app = run(Exams.build(lower_front, pd_mm=2, rec_mm=2), **{"diagnosis:tooth set": "Half mouth"})
    assert "too sure" in words(app)
    assert re.search(r"Depth \d+%", words(app))
    assert "teeth picked at random did about as well" in words(app)


def test_a_toothless_chart_has_no_class():
    assert "no class" in words(run(Exams.build([Status.MISSING] * 32)))


def test_the_prevalence_moves_the_prior():
    app = run(**{TAB_KEY: ANY_TEST})
    assert "Probability: Periodontitis 20%" in words(app.number_input[0].set_value(20.0).run())


def test_two_or_more_signs_reproduce_the_wheeze_model():
    held = {TAB_KEY: ANY_TEST, "diagnosis:model": "wheeze", "diagnosis:display": "Counting signs"}
    assert "Yes: **2 or more**" in words(run(**held))


@pytest.mark.parametrize("display", ["Sensitivity and specificity", "Every response pattern"])
def test_an_own_model_with_three_classes_and_a_predictor(display):
    sample = Sample.from_table(counts("caries"), covariates=["dentist_5"], count="count")
    held = {TAB_KEY: ANY_TEST, "diagnosis:model": OWN, "diagnosis:display": display}
    model = fit_classes(
        sample, 3, start=([0.6, 0.3, 0.1], [[[1 - p, p]] * 4 for p in (0.1, 0.4, 0.8)])
    ).model
    app = run(**held, **{OWN_KEY: model})
    assert all(re.search(rf"{name} \d+ \d+ ", words(app)) for name in model.classes)
    assert "give dentist_5" in words(app)
    assert "give dentist_5" not in words(app.number_input[1].set_value(1.0).run())
