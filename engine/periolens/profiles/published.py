"""The figures of Morelli et al. 2017, J Periodontol 88:153-165. Arrays run over classes A to G."""

from dataclasses import dataclass

import numpy as np

CITATION = "Morelli et al. 2017, J Periodontol 88:153-165"

CDC_AAP_CATEGORIES = ("health", "mild", "moderate", "severe")
"""The paper's "mild" is wider than the definition of 2012, and its "health" narrower."""


@dataclass(frozen=True, eq=False)
class Cohort:
    """Class sizes and means. Extents are per cent of sites; teeth include third molars."""

    name: str
    people: np.ndarray  # (4, 7): CDC/AAP category by class
    ial_extent_pct: np.ndarray
    pd_extent_pct: np.ndarray
    teeth: np.ndarray

    @property
    def class_sizes(self) -> np.ndarray:
        return np.asarray(self.people.sum(axis=0))

    @property
    def measures(self) -> np.ndarray:
        """The class means of `mouth_measures`, of shape (7, 3)."""
        return np.column_stack([self.ial_extent_pct, self.pd_extent_pct, self.teeth])

    @property
    def shares(self) -> np.ndarray:
        return np.asarray(self.class_sizes / self.people.sum())


def _cohort(name: str, people: list[list[int]], *means: list[float]) -> Cohort:
    return Cohort(name, np.array(people), *map(np.array, means))


# Tables 1 and 2
DARIC = _cohort(
    "DARIC",
    [
        [351, 93, 31, 75, 0, 225, 0],
        [867, 402, 286, 204, 50, 207, 19],
        [582, 486, 284, 370, 573, 328, 176],
        [45, 66, 93, 151, 376, 140, 313],
    ],
    [7.84, 12.0, 26.1, 28.0, 33.4, 37.0, 54.5],
    [2.07, 4.27, 4.52, 6.61, 14.2, 7.41, 24.6],
    [26.0, 26.1, 20.1, 16.8, 25.8, 7.74, 24.5],
)
DARIC_EXTENT_PCT = {
    "ial": DARIC.ial_extent_pct,
    "pd": DARIC.pd_extent_pct,
    "bop": np.array([11.7, 27.7, 24.2, 26.4, 24.3, 31.7, 61.5]),
    "gi": np.array([2.67, 27.6, 92.8, 30.1, 5.53, 61.5, 82.9]),
    "plaque": np.array([9.08, 53.2, 75.9, 32.9, 28.2, 69.8, 81.7]),
}
DARIC_CROWNS = np.array([5.54, 4.28, 1.93, 4.28, 5.77, 1.09, 2.70])
DARIC_AGE = np.array([61.8, 62.4, 61.6, 63.7, 62.9, 63.1, 61.8])
DARIC_AGE_SD = 5.5
"""From the standard errors of Table 1: 0.13 years in a class of 1,845."""
DARIC_FEMALE_PCT = np.array([66.5, 46.7, 55.5, 54.4, 44.5, 56.9, 37.8])
DARIC_DIABETIC_PCT = np.array([8.4, 12.1, 21.7, 15.7, 10.8, 18.9, 22.2])
DARIC_NEVER_SMOKER_PCT = np.array([55.8, 56.3, 54.3, 43.0, 37.4, 37.9, 48.5])
DARIC_HEAVY_SMOKER_PCT = np.array([4.8, 5.0, 6.7, 13.7, 14.0, 16.7, 11.4])
DARIC_LIGHT_SMOKER_PCT = np.array([1.9, 0.8, 5.0, 2.2, 2.2, 4.0, 3.9])
"""Heavy and light smokers are the current ones."""

# Table 3
NHANES_2009 = _cohort(
    "NHANES 2009-2010",
    [
        [1069, 0, 2, 51, 0, 55, 0],
        [595, 81, 34, 75, 13, 27, 4],
        [345, 169, 204, 226, 121, 134, 106],
        [6, 14, 37, 87, 54, 26, 215],
    ],
    [3.57, 17.2, 33.5, 34.4, 35.9, 47.4, 64.7],
    [0.46, 5.90, 2.38, 7.87, 13.6, 5.08, 30.3],
    [27.1, 28.4, 22.2, 15.4, 27.9, 7.22, 25.3],
)
NHANES_2011 = _cohort(
    "NHANES 2011-2012",
    [
        [563, 0, 2, 22, 0, 36, 0],
        [849, 16, 43, 76, 2, 33, 0],
        [352, 175, 246, 191, 99, 117, 73],
        [8, 30, 31, 103, 79, 28, 164],
    ],
    [6.72, 25.9, 42.2, 43.1, 51.3, 59.0, 75.8],
    [0.44, 4.32, 1.92, 6.52, 10.8, 7.01, 23.3],
    [27.2, 28.2, 22.7, 14.8, 28.4, 6.91, 25.1],
)
# Table 3 prints 9 severe people in PPC-E beside "0.0%"; the class has 6 people, all moderate.
PIEDMONT = _cohort(
    "Piedmont 65+",
    [
        [49, 0, 8, 21, 0, 38, 0],
        [56, 9, 31, 24, 0, 17, 0],
        [30, 16, 110, 75, 6, 57, 14],
        [0, 6, 38, 39, 0, 19, 34],
    ],
    [10.0, 28.2, 47.5, 53.2, 50.1, 64.4, 81.4],
    [0.81, 7.61, 6.47, 9.54, 10.6, 10.9, 27.7],
    [25.1, 27.8, 19.7, 12.4, 26.8, 6.0, 26.6],
)

TPC_PCT_WITHIN_PPC: dict[str, dict[str, float]] = {
    "A": {"A": 59, "B": 11, "C": 17, "D": 2, "E": 8, "F": 3, "G": 0.5},
    "C": {"D": 53},
    "G": {"D": 28, "E": 23, "G": 28},
}
"""The parts of Figure 2 that the text gives in numbers; 0.5 stands for "less than 1%"."""
