"""Our classes of an NHANES cycle, in the form of the paper's Table 3."""

import numpy as np

from periolens.profiles.calibration.survey import Survey
from periolens.profiles.model import PersonModel
from periolens.profiles.published import CDC_AAP_CATEGORIES, Cohort


def classes_of(survey: Survey, model: PersonModel) -> np.ndarray:
    """Each person's class, as a position; -1 for someone with only root fragments."""
    posterior = model.posterior(survey.items)
    return np.where(np.isnan(posterior[:, 0]), -1, posterior.argmax(axis=1))


def scored_table(survey: Survey, model: PersonModel) -> Cohort:
    member = classes_of(survey, model)[:, None] == np.arange(len(model.letters))
    in_category = survey.category == np.arange(len(CDC_AAP_CATEGORIES))[:, None]
    means = np.array([np.nanmean(survey.measures[rows], axis=0) for rows in member.T])
    return Cohort(survey.published.name, in_category.astype(int) @ member, *means.T)


def total_variation(ours: Cohort, theirs: Cohort) -> float:
    """Half the summed differences of the 28 cells, over the people.

    It compares tables, so it is a floor on the share of people who are classed differently.
    """
    return float(np.abs(ours.people - theirs.people).sum() / 2 / theirs.people.sum())
