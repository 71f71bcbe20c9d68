"""The paper's classes: letters, names, and what they mean in plain words."""

LETTERS = tuple("ABCDEFG")

RECONSTRUCTION_NOTE = (
    "The class parameters are a reconstruction from Morelli et al. 2017 and NHANES; "
    "the original ones are not published."
)

PPC_NAMES = {
    "A": "Health",
    "B": "Mild Disease",
    "C": "High GI",
    "D": "Tooth Loss",
    "E": "Posterior Disease",
    "F": "Severe Tooth Loss",
    "G": "Severe Disease",
}
PPC_MEANINGS = {
    "A": "Most teeth are present, and few show pockets, attachment loss or inflammation.",
    "B": "Most teeth are present, with scattered pockets or loss, often with plaque and bleeding.",
    "C": "Inflamed gums and plaque on most teeth, with some attachment loss but few pockets.",
    "D": "About half the teeth are gone, mostly at the back, with attachment loss on the rest.",
    "E": "Most teeth are present, with pockets and attachment loss mainly on the back teeth.",
    "F": "Few teeth remain, mostly the lower front ones.",
    "G": "Pockets and attachment loss throughout the mouth, usually with bleeding and plaque.",
}

TPC_NAMES = {
    "A": "Health",
    "B": "Recession",
    "C": "Crown",
    "D": "GI",
    "E": "Interproximal Disease",
    "F": "Reduced Periodontium",
    "G": "Severe Disease",
}
TPC_MEANINGS = {
    "A": "Little or no attachment loss, pocketing or inflammation.",
    "B": "The gum has receded on the cheek or tongue side, with little loss between the teeth.",
    "C": "A crowned tooth with little periodontal disease.",
    "D": "An inflamed gum, with at most mild attachment loss or pocketing.",
    "E": "A pocket or attachment loss between the teeth, with little recession.",
    "F": "Attachment loss and recession around the tooth, mostly with shallow depths.",
    "G": "Deep pockets with much attachment loss.",
}
