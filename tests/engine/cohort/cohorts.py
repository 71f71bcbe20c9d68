"""Small cohorts whose classes are plain from their mouths."""

from periolens.cohort.group import Sampling, select
from periolens.cohort.study import Study
from periolens.exam import Exams
from tests.mouths import TEETH, mouth, without


def healthy(**info):
    return mouth(info=info)


def severe(**info):
    return mouth(pd_mm=6, cal_mm=7, info=info)


def toothless(**info):
    return mouth(status=without(*TEETH), info=info)


def group_of(*mouths, **sampling):
    return select(Study.of(Exams.concat(mouths)), sampling=Sampling(**sampling))


def row(table, label):
    (found,) = [it for it in table.rows if it.label.strip() == label]
    return found
