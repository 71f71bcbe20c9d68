"""A tree tested on a clinic's table. For the published tree, the table is read as a chart is."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam.teeth import IS_MULTIROOTED, IS_THIRD_MOLAR
from periolens.formats.cells import CellError
from periolens.formats.columns import cell_place, find_column, squashed, yes_no
from periolens.formats.numbering import tooth_parser
from periolens.formats.options import Options
from periolens.prognosis.published import PUBLISHED
from periolens.trees.follow_up import Columns
from periolens.trees.tree import Tree
from periolens.trees.validation import Validation, validate

_WORDS = {"abutment": {"fixed": 1, "removable": 1}, "furcation": {"singlerooted": 0}}
_NOT_TEETH = ("implant", "root", "retainedroot", "rootfragment", "pontic")
_TOOTH_NAMES = ("tooth", "toothnumber", "toothno", "toothnum", "toothnr", "fdi", "zahn")


def validate_on_table(
    tree: Tree,
    data: pd.DataFrame,
    outcome: str,
    patient: str,
    *,
    follow_up: str | None = None,
    horizon: float | None = None,
    inputs: Mapping[str, str] | None = None,
    numbering: str | None = None,
) -> Validation:
    """`inputs` gives the table's name for any of the tree's predictors.

    With follow-up times and no horizon, the tree's own is used.
    """
    inputs = inputs or {}
    if stray := [name for name in inputs if name not in tree.used]:
        raise InputError(f"The tree does not use {stray[0]}. It uses {', '.join(tree.used)}.")
    if follow_up is not None and horizon is None:
        horizon = tree.horizon_years
    columns = Columns(outcome, patient, follow_up, horizon)
    data = data.assign(
        **{name: data[find_column(data, inputs.get(name, name))] for name in tree.used}
    )
    notices: list[str] = []
    if tree.root == PUBLISHED.root:
        data, notices = _as_the_paper_has_it(data, numbering)
    return validate(tree, data, columns, notices)


def _as_the_paper_has_it(
    data: pd.DataFrame, numbering: str | None
) -> tuple[pd.DataFrame, list[str]]:
    for name, words in _WORDS.items():
        if data[name].dtype.kind not in "biuf":
            meant = data[name].map(squashed).map(words)
            data[name] = data[name].astype(object).where(meant.isna(), meant)
    if PUBLISHED.used["bone_loss"].read(data.dropna(subset="bone_loss")).max(initial=0) <= 5:
        raise InputError(
            "No bone loss is over 5. The published tree needs a per cent of root length, from 0 "
            "to 100, and not a fraction or a category."
        )
    data["age"] = np.floor(PUBLISHED.used["age"].read(data))
    present = {squashed(name): data[name] for name in data}
    is_outside = np.zeros(len(data), dtype=bool)
    if "status" in present:
        is_outside |= present["status"].map(squashed).isin(_NOT_TEETH)
    if "implant" in present:
        is_outside |= yes_no(present["implant"]) == 1
    notices = []
    if numbers := [present[name] for name in _TOOTH_NAMES if name in present]:
        tooth = _tooth_positions(numbers[0], numbering)
        is_outside |= (tooth >= 0) & IS_THIRD_MOLAR[tooth]
        has_one_root = (tooth >= 0) & ~IS_MULTIROOTED[tooth]
        is_blank = np.isnan(PUBLISHED.used["furcation"].read(data))
        data["furcation"] = data["furcation"].astype(object).mask(has_one_root & is_blank, 0)
    else:
        notices.append("With no column named tooth, any third molars could not be left out.")
    if count := is_outside.sum():
        notices.append(
            f"Left out, as outside the model: {count:,} third molars, implants or roots."
        )
    return data[~is_outside], notices


def _tooth_positions(column: pd.Series, numbering: str | None) -> np.ndarray:
    """-1 for a blank."""
    codes, found = pd.factorize(column)
    texts = [str(value) for value in found]
    parse = tooth_parser(column.attrs.get("file", "Table"), texts, Options.of(numbering=numbering))
    positions = []
    for code, text in enumerate(texts):
        try:
            positions.append(parse(text))
        except CellError as error:
            raise InputError(
                f"{cell_place(column, int(np.argmax(codes == code)))}: {error}"
            ) from error
    return np.asarray(np.array([*positions, -1])[codes])
