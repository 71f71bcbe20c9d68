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


def side_by_side(ours: Cohort, theirs: Cohort) -> list[list[str]]:
    """Rows of text: a label, then "ours (theirs)" for each class."""
    counts = [f"CDC/AAP {category}" for category in CDC_AAP_CATEGORIES]
    means = ("Loss ≥ 3 mm, % of sites", "Depth ≥ 4 mm, % of sites", "Teeth")
    blocks = (
        (["People"], [ours.class_sizes], [theirs.class_sizes], "d"),
        (counts, ours.people, theirs.people, "d"),
        (means, ours.measures.T, theirs.measures.T, ".1f"),
    )
    return [
        [label, *(f"{a:{form}} ({b:{form}})" for a, b in zip(our_row, their_row, strict=True))]
        for labels, our_rows, their_rows, form in blocks
        for label, our_row, their_row in zip(labels, our_rows, their_rows, strict=True)
    ]
