"""The budget, the sandbox and the lesson's figures."""

import numpy as np
import pytest

from periolens.exam import FINDINGS, Exams, Status
from periolens.figures.teaching import category_flow
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import INDICES, ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.published import DARIC
from periolens.profiles.simulate import simulate
from periolens.teaching import budget, lesson
from periolens.teaching.sandbox import Changes, classes_along
from tests.mouths import mouth, without

MODEL = shipped_person_model()


@pytest.mark.parametrize(
    "taken", [[], [2, 0], ["present"], [7, "present", *list(budget.SWEEPS)[1:4]]]
)
def test_the_chart_shows_what_was_paid_for_and_no_more(taken):
    exam = simulate(1, "G")
    shown = budget.revealed(exam, taken)
    np.testing.assert_array_equal(ppc_items(shown)[0], budget.known_items(exam, taken))
    assert shown.info.empty
    assert np.isnan(np.delete(shown.gi[0], [2, 0, 7])).all()
    np.testing.assert_allclose(budget.beliefs(exam, taken)[0], MODEL.shares, rtol=1e-5)


def test_steps_must_be_affordable_and_new():
    exam = mouth(status=without(3))
    assert budget.open_steps(exam, [], 8) == [*range(32), "present"]
    after = budget.open_steps(exam, [5, "present"], 6)
    assert not {2, 5, "present", "pd"} & set(after)
    assert {3, "crown"} < set(after)
    assert budget.open_steps(exam, [5, "present"], 3) == []


def test_the_best_order_keeps_the_budget_does_not_peek_and_beats_teeth_at_random():
    mouths = Exams.concat([simulate(6, ppc, seed=3) for ppc in LETTERS])
    classes = MODEL.posterior(ppc_items(mouths)).argmax(axis=1)
    orders = [budget.best_order(mouths[row], 4) for row in range(len(mouths))]
    assert {sum(map(budget.cost, order)) for order in orders} == {4}
    assert len({order[0] for order in orders}) == 1

    def mean_chance(orders):
        ends = [budget.beliefs(mouths[row], order)[-1] for row, order in enumerate(orders)]
        return np.array(ends)[range(len(mouths)), classes].mean()

    rng = np.random.default_rng(0)
    at_random = [mean_chance([rng.permutation(32)[:4].tolist() for _ in orders]) for _ in range(4)]
    assert mean_chance(orders) > np.mean(at_random)


def test_the_sandbox_changes_what_it_says():
    start = mouth(cal_mm=1, plaque=1, gi=1, bop=0)
    changed = Changes(deeper_mm=3, plaque=False, inflamed=True, pulled={2}).apply(start, start)
    assert changed.status[0, 2] == Status.MISSING
    assert all(np.isnan(getattr(changed, name)[0, 2]).all() for name in FINDINGS)
    assert changed.pd_mm[0, 1].tolist() == [5, 2, 5, 5, 2, 5]
    assert changed.cal_mm[0, 1].tolist() == [4, 1, 4, 4, 1, 4]
    assert changed.pd_mm[0, 7].tolist() == [2] * 6
    counts = dict(zip(INDICES, (ppc_items(changed)[0] == 1).sum(axis=1), strict=True))
    assert [counts[index] for index in ("plaque", "gi", "bop", "pd")] == [0, 27, 27, 15]


def test_the_slide_runs_from_one_mouth_to_the_other():
    health, severe = lesson.example("A"), lesson.example("G")
    along = classes_along(Changes(), "swapped", range(33), health, severe)
    assert (along[0], along[-1]) == ("A", "G")
    end = Changes(swapped=32).apply(health, severe)
    np.testing.assert_array_equal(end.pd_mm, severe.pd_mm)
    assert classes_along(Changes(pulled=range(32)), "deeper_mm", [0], health, severe) == [""]


def test_the_flow_is_table_1():
    links = category_flow(DARIC).data[0].link
    assert links.value.sum() == 6793
    assert links.value[(links.source == 3) & (links.target == 4)].tolist() == [45]
    assert lesson.diseased_share_of_health() == pytest.approx((582 + 45) / 1845)


def test_bayes_table_multiplies_out():
    table = lesson.bayes_table({("pd", 2): True, ("present", 10): False})
    pocket, there = (
        MODEL.probabilities[:, INDICES.index(i), t] for i, t in (("pd", 2), ("present", 10))
    )
    np.testing.assert_allclose(table.likelihood, pocket * (1 - there))
    product = table.prior * table.likelihood
    np.testing.assert_allclose(table.posterior, product / product.sum())


def test_what_the_lesson_says_holds_for_the_shipped_model():
    pattern = {("pd", 2): True, ("pd", 18): True, ("pd", 7): False}
    assert LETTERS[lesson.bayes_table(pattern).posterior.argmax()] == "E"
    assert lesson.classes_after("G", None)[-1] > 0.85
    assert lesson.classes_after("G", False)[-1] < 0.5
    assert lesson.most_confused_with("F") == "D"
    assert lesson.telling_index("F", "D")[0] == "present"
    assert (ppc_items(lesson.example("D"))[0] == 1).any(axis=1).all()
