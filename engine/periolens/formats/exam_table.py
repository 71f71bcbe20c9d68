"""A tooth table, site table or wide table as exams."""

from dataclasses import replace

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.exam import Status
from periolens.formats import doubts, strays
from periolens.formats.cells import Coded, parse_field
from periolens.formats.grid import Grid
from periolens.formats.header import Header
from periolens.formats.identity import (
    Groups,
    read_covariates,
    read_identity,
    read_patient_fields,
)
from periolens.formats.labels import use_labels
from periolens.formats.names import Meaning
from periolens.formats.options import Options, QuestionError
from periolens.formats.packed import PackedExams
from periolens.formats.placing import Mouths, Placer
from periolens.formats.probing_check import check_probing
from periolens.formats.problems import Problems
from periolens.formats.status import BLANK, complete_status, settle_blank_teeth, stated_status
from periolens.plurals import counted


def table_exams(grid: Grid, header: Header, options: Options, problems: Problems) -> PackedExams:
    """The exams that have no bad row. This takes the findings' columns out of the grid."""
    grid.require_rows()
    problems.notices += header.notices
    use_labels(grid, header)
    parsed = {own: _parse(grid, own, header, options, problems) for own in header.of_teeth}
    for own in parsed:
        del grid.columns[own]
    exams, info = read_identity(grid, header, options, problems)
    about = read_patient_fields(grid, header, exams, options, problems)
    about |= read_covariates(grid, header, exams, options, problems)
    placer = Placer(grid, header, exams, parsed, options, problems)
    mouths = placer.place()
    _margin_to_recession(grid, mouths, options)
    doubts.refuse_negative_loss(grid.name, mouths)

    status = stated_status(mouths, exams.count)
    is_unstated = status == BLANK
    if header.layout != "wide":
        strays.check_identity(grid, header, exams, info, ~is_unstated.any(axis=1), problems)
        strays.check_spellings(grid, header, exams, info, placer.rows >= 0, problems)
        strays.check_enclosed(grid, header, exams, placer.rows, problems)
        strays.notice_tiny(grid, exams, placer.rows.shape[1] // 32, problems)
    has_third_molars = complete_status(grid, mouths, status, problems)
    _check_probing(grid, mouths, options, problems)
    kept = _good_exams(grid, exams, info, problems)
    settle_blank_teeth(
        grid.name,
        status,
        kept,
        options,
        has_third_molars=has_third_molars,
        first_row=lambda exam: int(grid.rows[np.argmax(exams.of_row == exam)]),
    )
    is_implied = is_unstated & (status == Status.PRESENT.value)
    doubts.notice_unprobed(grid.name, mouths, is_implied, problems)
    doubts.notice_unscored(grid.name, mouths, status, problems)
    doubts.notice_ticks(grid.name, mouths, status, problems)
    cells = {found: placed.cells for found, placed in mouths.items()}
    return PackedExams(info.join(pd.DataFrame(about)), status, cells, kept, options.trust)


def _good_exams(grid: Grid, exams: Groups, info: pd.DataFrame, problems: Problems) -> np.ndarray:
    """A bad row takes its whole exam with it, since its tooth would otherwise seem to be lost."""
    is_bad = np.zeros(exams.count, dtype=bool)
    is_bad[exams.of_row[problems.is_bad(grid)]] = True
    if is_bad.any():
        # A row whose patient or date is blank or bad may be part of some other exam.
        for field in info.columns.drop("patient", errors="ignore"):
            if (
                is_stray := is_bad & info[field].isna().to_numpy() & info[field].notna().any()
            ).any():
                patients = info.get("patient", pd.Series(0, index=info.index))
                is_bad |= patients.isin(patients[is_stray]).to_numpy()
        if "patient" in info:
            is_stray = (is_bad & info["patient"].isna().to_numpy())[exams.of_row]
            is_bad[exams.of_row[np.convolve(is_stray, [True] * 3)[1:-1]]] = True
    problems.n_left_out += int(is_bad.sum())
    return np.flatnonzero(~is_bad)


def _parse(grid: Grid, own: str, header: Header, options: Options, problems: Problems) -> Coded:
    field, column = header.meanings[own].field, grid.columns[own]
    if field == "note":
        notes = [text if text.strip() else None for text in column.texts]
        return Coded(column.codes, np.array([*notes, None], dtype=object))
    cells = parse_field(grid, own, field, options, problems)
    if field == "bone_loss" and (cells.values % 1 > 0).any() and not (cells.values > 1).any():
        raise InputError(
            f"{grid.name}, column {own}: no value is over 1, so these look like fractions, as "
            "Excel stores cells shown with a per cent sign. Give per cent: 30, not 0.3."
        )
    return cells


def _margin_to_recession(grid: Grid, mouths: Mouths, options: Options) -> None:
    for found in [found for found in mouths if found.field == "margin"]:
        placed = mouths.pop(found)
        own = max(placed.columns)
        if Meaning("rec", found.part) in mouths:
            raise InputError(
                f"{grid.name} has both recession and a margin ({own}) for a site. Remove one."
            )
        if options.margin is None:
            raise QuestionError.about(
                "margin",
                grid.name,
                f"The column {own} holds the gingival margin, which some charts add to the depth "
                "and others subtract.",
                "Which sign does recession have here?",
            )
        if options.margin == "recession-negative":
            placed = replace(placed, cells=Coded(placed.cells.codes, 0 - placed.cells.values))
        mouths[Meaning("rec", found.part)] = placed


def _check_probing(grid: Grid, mouths: Mouths, options: Options, problems: Problems) -> None:
    disagreement = check_probing(grid, mouths, options, problems)
    if disagreement.count and not options.trust:
        raise disagreement.question(grid.name)
    if disagreement.count:
        problems.notices.append(
            f"{grid.name}: at {counted(disagreement.count, 'site')} the three readings disagree; "
            f"{' and '.join(str(options.trust).split(','))} were kept."
        )
