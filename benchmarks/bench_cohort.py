"""What the Cohort page saves by scoring once: a new filter, and the robustness study."""

from collections.abc import Iterator
from itertools import combinations

from benchmarks.timing import Comparison, seconds
from periolens.assessment.scores import score
from periolens.cohort import robustness, tables
from periolens.cohort.group import select
from periolens.cohort.study import Study
from periolens.profiles.items import INDICES
from periolens.profiles.simulate import simulate

PEOPLE = 10_000


def comparisons() -> Iterator[Comparison]:
    exams = simulate(PEOPLE)
    study = Study.of(exams)
    women = study.covariates["sex"].among(["female"])
    yield Comparison(
        job=f"A new filter on {PEOPLE:,} people, with Tables 1 to 3",
        ours_s=seconds(lambda: tables.main_tables(select(study, [women]))),
        peer="Scoring those people again first",
        peer_s=seconds(lambda: tables.main_tables(select(Study.of(exams[women.met])))),
    )
    group, pairs = select(study), list(combinations(INDICES, 2))
    yield Comparison(
        job=f"Dropping each of {len(pairs)} pairs of indices from {PEOPLE:,} people",
        ours_s=seconds(lambda: robustness.dropping(group, 2)),
        peer="`score(without=...)` for each pair",
        peer_s=seconds(lambda: [score(exams, without=pair) for pair in pairs], repeats=1),
    )
