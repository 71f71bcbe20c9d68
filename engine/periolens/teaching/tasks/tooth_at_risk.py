"""Pick the tooth that the published tree gives the highest risk."""

import numpy as np

from periolens.assessment.scores import score
from periolens.assessment.wording import teeth_named
from periolens.clinical.dentition import on_teeth, worst
from periolens.clinical.staging import PERIODONTITIS
from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.profiles.simulate import simulate
from periolens.prognosis.risks import Prognosis, prognose
from periolens.teaching.questions import (
    ANSWERS,
    Feedback,
    Point,
    Question,
    answer_of,
    teeth_in,
    tooth_of,
)
from periolens.teaching.tasks.task import BORDERLINE, CLEAR, CLOSE, UNFIT, Task
from periolens.trees.wording import risk_text, rule

_NEARLY = 0.7
"""A risk this near to the highest earns credit: the tree comes from only 110 patients."""
_MOST_CREDITED = 3


class ToothAtRisk(Task):
    name = "risk"
    title = "Tooth most at risk"
    topics = ANSWERS["ppc"]
    needs = "radiographic bone loss, furcations, abutments, the age and diabetes"
    batches = (16, 64)

    def simulate(self, n: int, topic: str, seed: int) -> Exams:
        return simulate(n, topic, seed, workup=True)

    def offers(self, exams: Exams) -> np.ndarray:
        """Clear where the riskiest tooth has also lost the most bone; borderline in a near tie."""
        found, scores = prognose(exams), score(exams)
        credited, is_top = _credited(found), found.risk == worst(found.risk)[:, None]
        bone = on_teeth(exams.bone_loss_pct, found.covered)
        is_plain = (is_top & (bone == worst(bone)[:, None])).any(axis=1)
        n_credited = credited.sum(axis=1)
        is_fit = (
            (scores.case == PERIODONTITIS)
            & ~(found.covered & np.isnan(found.risk)).any(axis=1)
            & (n_credited > 0)
            & (n_credited <= np.minimum(_MOST_CREDITED, found.covered.sum(axis=1) // 3))
        )
        is_tie = (credited & ~is_top).any(axis=1)
        level = np.select([~is_fit, is_tie, is_plain], [UNFIT, BORDERLINE, CLEAR], CLOSE)
        return self._one_hot(scores.ppc, level)

    def ask(self, exam: Exams, teeth: tuple[int, ...]) -> tuple[Question, ...]:
        found = prognose(exam)
        key = sorted(teeth_in(_credited(found)[0]), key=lambda tooth: -found.risk[0, tooth])
        options = tuple(map(answer_of, teeth_in(found.covered[0])))
        return (Question(self.name, options, tuple(map(answer_of, key))),)

    def explain(
        self, exam: Exams, question: Question, given: str, numbering: Numbering
    ) -> Feedback:
        found = prognose(exam)
        shown = np.isin(np.arange(32), [tooth_of(answer) for answer in (*question.key, given)])
        groups = dict.fromkeys(found.group[0, tooth_of(each)] for each in (*question.key, given))
        points = tuple(_point(found, shown & (found.group[0] == g), numbering) for g in groups)
        remark = "The tree comes from 110 patients of one clinic, and is not validated elsewhere."
        return Feedback("Risk of loss within 10 years, by the published tree", points, remark)


def _credited(found: Prognosis) -> np.ndarray:
    return np.asarray(found.risk >= _NEARLY * worst(found.risk)[:, None])


def _point(found: Prognosis, teeth: np.ndarray, numbering: Numbering) -> Point:
    first = teeth.argmax()
    path = rule(found.tree, found.tree.paths[found.group[0, first] - 1])
    text = f"{risk_text(found.risk[0, first])} for {teeth_named(teeth, numbering)}. {path}"
    return Point(text, teeth_in(teeth))
