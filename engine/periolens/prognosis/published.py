"""The prognostic tree of Rahim-Wöstefeld and colleagues, with its risks as published."""

from periolens.prognosis.fields import FIELDS
from periolens.trees.tree import Fork, Leaf, Tree

_NO_ABUTMENT = Fork(
    "bone_loss", cut=40, yes=Leaf(0.057), no=Fork("diabetes", yes=Leaf(0.057), no=Leaf(0.022))
)
_UP_TO_60 = Fork(
    "furcation",
    yes=Fork("bone_loss", cut=40, yes=Leaf(0.168), no=Leaf(0.063)),
    no=Fork("abutment", yes=Fork("age", cut=61, yes=Leaf(0.5), no=Leaf(0.05)), no=_NO_ABUTMENT),
)

PUBLISHED = Tree(
    root=Fork("bone_loss", cut=60, yes=Leaf(0.223), no=_UP_TO_60),
    predictors=tuple(
        FIELDS[name] for name in ("bone_loss", "furcation", "abutment", "age", "diabetes")
    ),
    name="Published tree (Rahim-Wöstefeld et al.)",
    horizon_years=10,
    about=(
        "For a periodontitis patient at the start of treatment who then stays in maintenance. "
        "Made from 110 patients of one clinic, nine with diabetes; cross-validated AUC 0.77; "
        "not validated elsewhere. It is not monotone: an abutment at age 62 reads 50%, and less "
        "with more bone loss."
    ),
)
