from dataclasses import replace

from periolens.teaching.files import TeachingFile
from periolens.teaching.sets import Recipe, simulated_set
from periolens_dashboard.views.lecturer.desk import Desk


def test_the_same_cases_made_again_take_the_new_feedback_and_keep_the_key():
    desk, cases = Desk(), simulated_set(Recipe("ppc", ("A",), "clear", n_cases=1))
    desk.hand_out(cases)
    desk.open.changes[0, 0] = ("B",)
    desk.hand_out(replace(cases, gives_feedback=False))
    assert not desk.open.case_set.gives_feedback
    assert desk.open.questions[0].key == ("B",)


def test_a_dropped_key_replaces_the_last_one_and_spares_changes_made_on_the_page():
    desk, cases = Desk(), simulated_set(Recipe("ppc", ("A",), "clear", n_cases=3))
    folder = desk.file(TeachingFile(cases, key={(0, 0): ("B",), (1, 0): ("C",)}))
    folder.changes[2, 0] = ("D",)
    desk.file(TeachingFile(cases, key={(1, 0): ("E",)}))
    desk.file(TeachingFile(cases))
    assert folder.changes == {(1, 0): ("E",), (2, 0): ("D",)}
