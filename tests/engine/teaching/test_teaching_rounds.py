import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from periolens.errors import InputError
from periolens.teaching.practice import Response
from periolens.teaching.rounds import Endless, Sitting
from periolens.teaching.sets import Recipe, simulated_set
from periolens.teaching.tasks import TASKS

THREE = Recipe("ppc", ("A",), "clear", n_cases=3)
JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.floats() | st.sampled_from(["A", "Z", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("A"), inner),
)


def test_an_answer_stands_and_no_case_is_skipped():
    sitting = Sitting(simulated_set(THREE))
    sitting.follow(3, {"0": [["B"], 2], "2": [["A"], 0]})
    sitting.follow(0, {"0": [["A"], 1]})
    assert sitting.at == 1
    assert sitting.results("Ann").responses == (Response(("B",), 2),)


def test_a_whole_sitting_is_caught_up_at_once():
    sitting = Sitting(simulated_set(THREE))
    sitting.follow(9, {str(at): [[answer], 0] for at, answer in enumerate("ABAA")})
    assert sitting.is_finished
    assert [mark.is_right for mark in sitting.marks] == [True, False, True]


def test_another_difficulty_keeps_the_marks_and_drops_the_cases_in_hand():
    cases = Endless(TASKS["ppc"], "clear")
    cases.draw(0)
    cases.draw(1)
    cases.follow(0, {"0": [["A"], 0]})
    name = cases.name
    cases.set_difficulty("close")
    assert (cases.at, len(cases.marks), cases.case(1)) == (1, 1, None)
    assert cases.name != name


@settings(derandomize=True, deadline=None)
@given(JSON | st.tuples(JSON, JSON).map(list))
def test_any_message_is_an_answer_or_our_own_error(sent):
    sitting = Sitting(simulated_set(THREE))
    if sent in ([["A"], sure] for sure in range(3)) and type(sent[1]) is int:
        sitting.follow(1, {"0": sent})
        assert sitting.marks[0].is_right
    else:
        with pytest.raises(InputError):
            sitting.follow(1, {"0": sent})
