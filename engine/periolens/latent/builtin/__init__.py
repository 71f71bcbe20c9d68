"""The models that come with Periolens. Each is fitted, in milliseconds, to a table of counts."""

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from periolens.latent.model import ClassModel
    from periolens.latent.review import Review

RINDSKOPF = "Rindskopf 2002, Proceedings of the Joint Statistical Meetings, p. 2912"
COAL_MINERS = f"Ashford and Sowden 1970, Biometrics 26:535; as analysed by {RINDSKOPF}."


@dataclass(frozen=True)
class Example:
    """`classes` names the larger class, then the smaller one, which is the condition."""

    title: str
    classes: tuple[str, str]
    labels: dict[str, str]
    about: str
    source: str


EXAMPLES = {
    "periodontal": Example(
        "Periodontal screening",
        ("Little or no periodontitis", "Periodontitis"),
        {
            "pocket": "Pocket ≥ 4 mm on an upper molar",
            "loss": "Interproximal loss ≥ 4 mm on a lower molar",
            "recession": "Recession ≥ 3 mm on a lower front tooth",
            "smoker": "Smokes now",
            "diabetes": "Has diabetes",
        },
        "Five signs that a screening can get, in adults aged 30 and over, unweighted. The class is "
        "the one that the signs point to, close to moderate or severe periodontitis. A low "
        "probability does not replace a full exam.",
        "NHANES 2009-2012, US National Center for Health Statistics.",
    ),
    "caries": Example(
        "Five dentists reading caries",
        ("Sound", "Caries"),
        {f"dentist_{number}": f"Dentist {number}" for number in range(1, 6)},
        "Five dentists each said whether the same radiographs showed early caries.",
        "Handelman et al. 1986; Espeland and Handelman 1989, Biometrics 45:587.",
    ),
    "infarction": Example(
        "Myocardial infarction",
        ("No infarction", "Infarction"),
        {"q_wave": "Q wave", "history": "History", "ldh": "LDH", "cpk": "CPK"},
        "Patients with chest pain: an ECG, the history and two blood tests.",
        f"Galen and Gambino 1975; Rindskopf and Rindskopf 1986, Stat Med 5:21; {RINDSKOPF}.",
    ),
    "wheeze": Example(
        "Wheeze in children",
        ("No asthma", "Asthma"),
        {f"age_{age}": f"Wheeze at {age}" for age in range(7, 11)},
        "Children of the Six Cities study, asked about wheeze in four years running. As in the "
        "paper's final model, the mother's smoking has no effect on the class.",
        f"Fitzmaurice and Laird 1993, Biometrika 80:141; {RINDSKOPF}.",
    ),
}


def counts(name: str) -> "pd.DataFrame":
    """The table of one of the `EXAMPLES`, or of `coal_miners`."""
    import pandas as pd

    with files(__package__).joinpath(f"{name}.csv").open("rb") as file:
        return pd.read_csv(file)


@cache
def builtin_review(name: str) -> "Review":
    from periolens.latent.fitting import fit_classes
    from periolens.latent.review import Review
    from periolens.latent.sample import Sample

    sample = Sample.from_table(counts(name), list(EXAMPLES[name].labels), count="count")
    return Review(fit_classes(sample, 2))


def builtin_model(name: str) -> "ClassModel":
    example, model = EXAMPLES[name], builtin_review(name).model
    items = tuple(replace(item, label=example.labels[item.name]) for item in model.items)
    return replace(model.named(example.classes), items=items)
