"""Give the diagnosis and the grade of the 2017 World Workshop."""

import numpy as np

from periolens.assessment.suggestion import Suggestion, deciding_teeth, suggest
from periolens.assessment.visit import Additions
from periolens.assessment.wording import capital
from periolens.clinical.dentition import counted_teeth, lost_teeth, unexamined_teeth, worst
from periolens.clinical.grading import UNKNOWN, grading
from periolens.clinical.measures import bleeding_share
from periolens.clinical.staging import PERIODONTITIS, STAGES, staging
from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.profiles.simulate import simulate, simulate_intact
from periolens.teaching.questions import ANSWERS, NO_GRADE, Feedback, Point, Question, teeth_in
from periolens.teaching.tasks.task import BORDERLINE, CLEAR, CLOSE, UNFIT, Task

_COMMON_IN = {"I": "A", "II": "ABCE", "III": "BEG", "IV": "DG"}
_CLOSE_BLEEDING = (0.05, 0.2)
_RULES = {
    "health": "Health is no periodontitis, with under 10% of sites bleeding.",
    "gingivitis": "Gingivitis is no periodontitis, with 10% of sites or more bleeding.",
    "I": "Stage I is 1-2 mm of interproximal loss at worst, and under 15% bone loss.",
    "II": "Stage II is 3-4 mm of interproximal loss or 15-33% bone loss at worst, with no tooth "
    "lost to periodontitis and no finding of stage III.",
    "III": "Stage III takes 5 mm of interproximal loss, over 33% bone loss, 1-4 teeth lost to "
    "periodontitis, a vertical defect of 3 mm or furcation grade 2. Pockets of 6 mm on two "
    "non-adjacent teeth, other than behind a second molar, raise stage II to III.",
    "IV": "Stage IV takes five teeth lost to periodontitis, or a stage III mouth that needs "
    "complex rehabilitation.",
    "A": "Grade A is bone loss under 0.25% per year of age, with no current smoking or diabetes.",
    "B": "Grade B is bone loss of 0.25-1% per year of age, smoking under 10 cigarettes a day, or "
    "diabetes with HbA1c under 7%.",
    "C": "Grade C takes bone loss over 1% per year of age, 10 or more cigarettes a day, or "
    "diabetes with HbA1c of 7% or more.",
    NO_GRADE: "Every case of periodontitis has a grade, and nothing else has one.",
}
_EITHER = (
    "Borderline: it is stage IV if the mouth needs complex rehabilitation, which a chart cannot "
    "settle. Either answer earns credit."
)


class StageAndGrade(Task):
    name = "stage"
    title = "Stage and grade"
    topics = ANSWERS["stage"]
    needs = "attachment loss, bleeding, radiographic bone loss, the age and why each tooth was lost"
    batches = (12, 36)

    def simulate(self, n: int, topic: str, seed: int) -> Exams:
        if topic not in STAGES:
            return simulate_intact(n, seed, gingivitis=topic == "gingivitis")
        classes = _COMMON_IN[topic]
        return simulate(n, classes[seed % len(classes)], seed, workup=True)

    def offers(self, exams: Exams) -> np.ndarray:
        """Clear where two kinds of finding give the stage, or bleeding is far from the 10% line."""
        stages = staging(exams)
        is_case = stages.case == PERIODONTITIS
        stage = stages.stage - stages.rests_on_pairs
        agreeing = np.sum([found.stage == stage for found in stages.criteria.values()], axis=0)
        bleeding = bleeding_share(exams)
        is_near = (_CLOSE_BLEEDING[0] < bleeding) & (bleeding < _CLOSE_BLEEDING[1])
        level = np.where(np.where(is_case, agreeing < 2, is_near), CLOSE, CLEAR)
        is_fit = _is_worked_up(exams) & np.where(
            is_case, (stage > 0) & (grading(exams).grade != UNKNOWN), bleeding >= 0
        )
        for row in np.flatnonzero(is_fit & (stage == 3)).tolist():
            level[row] = BORDERLINE if _suggestion(exams[row]).question else level[row]
        without_stage = [_topic(name) for name in stages.case_names]
        return self._one_hot(
            np.where(is_case, stage + 1, without_stage), np.where(is_fit, level, UNFIT)
        )

    def ask(self, exam: Exams, teeth: tuple[int, ...]) -> tuple[Question, ...]:
        found = _suggestion(exam)
        diagnosis = found.stage.value or found.case.value.split()[-1]
        grade = found.grade.value if found.is_periodontitis else NO_GRADE
        key = (diagnosis, "IV") if found.question else (diagnosis,)
        return (
            Question(self.name, tuple(self.topics), key),
            Question("grade", tuple(ANSWERS["grade"]), (grade,)),
        )

    def explain(
        self, exam: Exams, question: Question, given: str, numbering: Numbering
    ) -> Feedback:
        found = suggest(exam, Additions(), numbering)
        if question.kind == "grade":
            point = _of_grade(exam, found)
        elif found.is_periodontitis:
            point = _of_stage(exam, found)
        else:
            point = Point(f"No periodontitis; {found.case.reason}")
        remark = _EITHER * (len(question.key) > 1) if given in question.key else _RULES[given]
        return Feedback("By the rules of the 2017 World Workshop", (point,), remark)


def _suggestion(exam: Exams) -> Suggestion:
    return suggest(exam, Additions(), "universal")


def _topic(case: str) -> int:
    word = case.rpartition(" ")[2]
    return list(ANSWERS["stage"]).index(word) if word in ANSWERS["stage"] else UNFIT


def _is_worked_up(exams: Exams) -> np.ndarray:
    has_radiograph = (counted_teeth(exams) & (exams.bone_loss_pct >= 0)).any(axis=1)
    unknown = unexamined_teeth(exams) | (lost_teeth(exams) & np.isnan(exams.loss_reason))
    return np.asarray(has_radiograph & ~unknown.any(axis=1))


def _of_stage(exam: Exams, found: Suggestion) -> Point:
    stage = STAGES.index(found.stage.value) + 1
    deciding = [*deciding_teeth(exam, staging(exam), stage).values()]
    return Point(capital(found.stage.reason), teeth_in(np.any(deciding, axis=0)))


def _of_grade(exam: Exams, found: Suggestion) -> Point:
    if not found.is_periodontitis:
        return Point("Only periodontitis is graded")
    grades = grading(exam)
    is_worst = grades.loss_pct[0] == worst(grades.loss_pct)[0]
    decides = grades.by_rate[0] == grades.grade[0]
    return Point(capital(found.grade.reason), teeth_in(is_worst & decides))
