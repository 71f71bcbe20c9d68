"""Name the mouth's profile class."""

import numpy as np

from periolens.assessment.scores import score
from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.profiles.classes import LETTERS
from periolens.profiles.explain import Reason, explain
from periolens.profiles.items import MEASURED, ppc_items
from periolens.profiles.model import shipped_person_model
from periolens.profiles.simulate import simulate
from periolens.profiles.stability import stability
from periolens.teaching.questions import ANSWERS, Feedback, Point, Question
from periolens.teaching.tasks.task import UNFIT, Task, for_classing, level_of

_MOST_TEETH_SHOWN = 8


class PersonClass(Task):
    name = "ppc"
    title = "Profile class"
    topics = ANSWERS["ppc"]
    needs = "probing depths or attachment loss, and which teeth are there"
    batches = (6, 24, 96, 384, 1536)

    def simulate(self, n: int, topic: str, seed: int) -> Exams:
        return for_classing(simulate(n, topic, seed, workup=True))

    def offers(self, exams: Exams) -> np.ndarray:
        firmness = stability(exams)
        level = level_of(firmness.kept, clear_from=1)
        was_probed = ~np.isnan(firmness.kept_by_reprobing)
        return self._one_hot(score(exams).ppc, np.where(was_probed, level, UNFIT))

    def ask(self, exam: Exams, teeth: tuple[int, ...]) -> tuple[Question, ...]:
        firmness = stability(exam)
        key = [firmness.best[0], *firmness.rival[firmness.is_borderline]]
        return (Question(self.name, LETTERS, tuple(LETTERS[k] for k in key)),)

    def explain(
        self, exam: Exams, question: Question, given: str, numbering: Numbering
    ) -> Feedback:
        best = question.key[0]
        other = next((answer for answer in (given, *question.key) if answer != best), None)
        why = explain(ppc_items(exam), shipped_person_model(), best, other)
        assert why is not None, "only a mouth with a class is asked about"
        # However much plaque weighs, the strongest of teeth, loss and depth is always given.
        measured = [each for each in why.reasons_for(len(why.reasons)) if each.index in MEASURED]
        reasons = dict.fromkeys([*why.reasons_for(), *measured[:1]])
        points = [_point(reason, f"For {best}") for reason in reasons]
        points += [_point(reason, f"For {why.against}") for reason in why.reasons_against(1)]
        remark = (
            f"Borderline: the class holds in only {stability(exam).kept[0]:.0%} of re-probings "
            "or reconstructions of the model, so either answer earns credit."
            if len(question.key) > 1
            else ""
        )
        return Feedback(f"Why {best} and not {self.topics[why.against]}", tuple(points), remark)


def _point(reason: Reason, side: str) -> Point:
    # Only a pattern along the arch that was measured may single some teeth out.
    shown = _MOST_TEETH_SHOWN if reason.index in MEASURED else None
    return Point(f"{side}: {reason.text}", reason.teeth[:shown])
