"""The four things that a student can be asked of a chart."""

from periolens.teaching.tasks.person_class import PersonClass
from periolens.teaching.tasks.stage_and_grade import StageAndGrade
from periolens.teaching.tasks.task import Task
from periolens.teaching.tasks.tooth_at_risk import ToothAtRisk
from periolens.teaching.tasks.tooth_class import ToothClass

TASKS: dict[str, Task] = {
    task.name: task for task in (PersonClass(), ToothClass(), StageAndGrade(), ToothAtRisk())
}
