"""Every shipped parameter file, from a folder of NHANES tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from periolens.exam import Exams
from periolens.profiles.calibration import agreement, person
from periolens.profiles.calibration.person_model import alternatives_table, person_model
from periolens.profiles.calibration.recipes import fit_recipe, recipes_text
from periolens.profiles.calibration.survey import Survey, read_cycles
from periolens.profiles.calibration.tooth import fit_tooth_model
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import tpc_items
from periolens.profiles.model import PERSON_FILE, TOOTH_FILE
from periolens.profiles.published import Cohort
from periolens.profiles.simulation.mouths import draw_mouths
from periolens.profiles.simulation.recipe import RECIPES_FILE, Recipe
from periolens.profiles.stability import ALTERNATIVES_FILE
from periolens.progress import Progress, part, silent

FILES = (PERSON_FILE, TOOTH_FILE, ALTERNATIVES_FILE, RECIPES_FILE)
_MOUTHS_A_CLASS = 1500


@dataclass(frozen=True)
class Rebuilt:
    """The text of each of `FILES`, and our Table 3 for each of the paper's."""

    files: dict[str, str]
    tables: dict[Cohort, Cohort]


def rebuild(
    folder: Path, n_alternatives: int = 20, n_jobs: int | None = None, progress: Progress = silent
) -> Rebuilt:
    """Calibrate the person classes, then the simulator, the tooth classes and the alternatives."""
    progress(0, "Reading NHANES")
    cycles = read_cycles(folder)
    surveys = [Survey.of(exams, table) for table, exams in cycles.items()]
    exams = Exams.concat(list(cycles.values()))
    # Sums that are split over threads round differently, and the fits would drift apart.
    with threadpool_limits(1):
        progress(0.05, "Calibrating the person classes")
        model = person_model(person.fit_measured(surveys))
        classes = np.concatenate([agreement.classes_of(survey, model) for survey in surveys])
        recipes = {}
        for k, letter in enumerate(LETTERS):
            progress(0.1 + 0.02 * k, "Fitting the simulator")
            recipes[letter] = fit_recipe(exams, classes, model, k)
        progress(0.25, "Calibrating the tooth classes")
        tooth_model = fit_tooth_model(tpc_items(exams), _simulated_teeth([*recipes.values()]))
    alternatives = _alternatives(surveys, n_alternatives, n_jobs, part(progress, 0.5, 1))
    frames = (model.to_frame(), tooth_model.to_frame(), alternatives_table(alternatives))
    texts = [frame.to_csv(index=False, lineterminator="\n") for frame in frames]
    return Rebuilt(
        files=dict(zip(FILES, [*texts, recipes_text(recipes)], strict=True)),
        tables={survey.published: agreement.scored_table(survey, model) for survey in surveys},
    )


def _simulated_teeth(recipes: list[Recipe]) -> list[np.ndarray]:
    rng = np.random.default_rng(2017)
    return [
        tpc_items(draw_mouths(recipes, np.full(_MOUTHS_A_CLASS, k), rng))
        for k in range(len(recipes))
    ]


def _alternatives(
    surveys: list[Survey], n: int, n_jobs: int | None, progress: Progress
) -> list[np.ndarray]:
    fits: list[np.ndarray] = []
    tasks = (delayed(person.fit_resampled)(surveys, seed) for seed in range(n))
    for fit in Parallel(n_jobs, return_as="generator")(tasks):
        fits.append(fit)
        progress(len(fits) / n, "Calibrating on resampled people")
    return fits
