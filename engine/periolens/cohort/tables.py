"""The class shares and the paper's Tables 1 to 4 for a group, each beside the paper's own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from periolens.assessment.caveats import PARTIAL, Caveat
from periolens.clinical.cdc_aap import CATEGORIES
from periolens.clinical.dentition import ratio
from periolens.clinical.staging import PERIODONTITIS, STAGES
from periolens.cohort import paper
from periolens.cohort.covariates import Covariate
from periolens.cohort.group import Group
from periolens.cohort.layout import Columns, Row, Table, counts_with_shares, numbers
from periolens.cohort.study import MEASURES, Study
from periolens.cohort.teeth import classed_teeth
from periolens.errors import InputError
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.formats.columns import find_column
from periolens.latent.posterior import MISSING
from periolens.profiles.model import PersonModel, ToothModel
from periolens.profiles.published import CDC_AAP_CATEGORIES, DARIC, PIEDMONT, Cohort
from periolens.stats.survey import means

MOST_LEVELS = 30
_USUAL_COVARIATES = ("age", "sex", "race", "smoking", "diabetes", "education", "pack_years")
_CIRCULAR = "The classes are made from these findings, so they are bound to differ in them."
_CALIBRATED = "The shipped model was fitted to the paper's figures, so a match is no validation."
_WIDER_MILD = (
    "This table uses the paper's wider “mild”: 3 mm of interproximal loss, or 4 mm of depth, "
    "on two teeth. Everything else in Periolens uses the definition of 2012."
)


@dataclass(frozen=True, eq=False)
class Shares:
    """Of the exams that have a class. `intervals` are 95%, of shape (class, 2)."""

    counts: np.ndarray
    shares: np.ndarray
    intervals: np.ndarray


def class_shares(group: Group) -> Shares:
    has_class = np.minimum(group.ppc, 0)
    each = [
        means((group.ppc == k) * 1.0, has_class, 1, group.design) for k in range(group.n_classes)
    ]
    return Shares(
        _by_class(group).counts()[:-1],
        np.array([found.mean[0] for found in each]),
        np.array([found.share_interval() for found in each]),
    )


def shares_table(group: Group, beside: Cohort = DARIC) -> Table:
    found = class_shares(group)
    lows, highs = (numbers(100 * ends, ".1f") for ends in found.intervals.T)
    counts = [*numbers(found.counts, ",d"), f"{(group.ppc < 0).sum():,}"]
    rows = [
        Row("Exams", counts, _theirs(group, numbers(beside.class_sizes, ",d"))),
        Row(
            "Share",
            [*numbers(found.shares, ".1%"), ""],
            _theirs(group, numbers(beside.shares, ".1%")),
        ),
        Row("95% interval", [*map(" to ".join, zip(lows, highs, strict=True)), ""]),
    ]
    notes = ["Shares are of the exams that have a class.", *_fitted_to(group, beside)]
    columns = [*group.study.model.titles, "No class"]
    return Table("Class shares", columns, rows, notes + group.origin, beside.name)


def usual_covariates(study: Study) -> list[str]:
    """Those of the paper's Table 1 that the cohort has."""
    return [name for name in tabled_covariates(study) if name.casefold() in _USUAL_COVARIATES]


def tabled_covariates(study: Study) -> list[str]:
    return [name for name, it in study.covariates.items() if len(it.levels) <= MOST_LEVELS]


def table_1(group: Group, covariates: Sequence[str] | None = None) -> Table:
    study, columns = group.study, _by_class(group)
    names = usual_covariates(study) if covariates is None else covariates
    rows = [_size_row(group, DARIC)]
    for name in dict.fromkeys(find_column(study.exams.info, name) for name in names):
        if name not in tabled_covariates(study):
            raise InputError(
                f"Column {name} cannot go in Table 1: it must hold numbers, or 1 to "
                f"{MOST_LEVELS} categories, and not be the patient or the date."
            )
        rows += _covariate_rows(group, columns, study.covariates[name])
    table = _table("Table 1. People by class", group, rows, [], DARIC)
    return replace(table, lead=paper.RACE_NOTE * study.model.has_paper_classes)


def _covariate_rows(group: Group, columns: Columns, covariate: Covariate) -> list[Row]:
    key, values = covariate.name.casefold(), covariate.values[group.rows]
    if not covariate.levels:
        theirs = _theirs(group, numbers(paper.TABLE_1_MEANS.get(key, ()), ".1f"))
        return columns.mean_rows(f"{covariate.name}, mean", values, theirs)
    levels = {
        level: _theirs(
            group, numbers(paper.TABLE_1_PCT.get((key, level.casefold()), ()), ".1f", "%")
        )
        for level in covariate.levels
    }
    return columns.share_rows(covariate.name, values, levels)


def table_2(group: Group) -> Table:
    rows = [_size_row(group, DARIC), *_measure_rows(group, paper.TABLE_2, MEASURES)]
    notes = [_CIRCULAR, *_fitted_to(group, DARIC), *_teeth_notes(group)]
    return _table("Table 2. Clinical findings by class", group, rows, notes, DARIC)


def table_3(group: Group, beside: Cohort = DARIC) -> Table:
    """With the paper's wider "mild"; `cases_table` has the definition of 2012."""
    people = np.column_stack([beside.people, beside.people.sum(axis=1)])
    levels = {
        name: counts_with_shares(row, row / people.sum(axis=0))
        if group.study.model.has_paper_classes
        else []
        for name, row in zip(CDC_AAP_CATEGORIES, people, strict=True)
    }
    category = group.study.paper_category[group.rows]
    measures = dict(zip(("ial", "pd", "present"), beside.measures.T, strict=True))
    rows = [
        _size_row(group, beside),
        *_by_class(group).category_rows("CDC/AAP, the paper's rule", category, levels),
        *_measure_rows(group, measures, measures),
    ]
    notes = [*_fitted_to(group, beside), *_category_notes(group), *_teeth_notes(group)]
    table = _table("Table 3. CDC/AAP category by class", group, rows, notes, beside)
    return replace(table, lead=_WIDER_MILD)


def cases_table(group: Group) -> Table:
    scores, columns = group.study.scores, _by_class(group)
    case, stage = scores.case[group.rows], scores.stage[group.rows]
    staged = np.where(case > PERIODONTITIS, 0, np.where(stage >= 0, stage + 1, -1))
    stages = ("not periodontitis", *(f"stage {name}" for name in STAGES))
    rows = [columns.size_row()]
    for label, codes, names in (
        ("CDC/AAP, 2012", scores.cdc_aap[group.rows], CATEGORIES),
        ("Stage, 2017", staged, stages),
    ):
        rows += columns.category_rows(label, codes, dict.fromkeys(names, ()))
    notes = ["The paper has neither. A class describes a pattern, and is not a diagnosis."]
    notes += _category_notes(group)
    return _table("CDC/AAP of 2012, and stage, by class", group, rows, notes, DARIC)


def main_tables(
    group: Group, beside: Cohort = DARIC, covariates: Sequence[str] | None = None
) -> list[Table]:
    return [table_1(group, covariates), table_2(group), table_3(group, beside), cases_table(group)]


def table_4(group: Group) -> list[Table]:
    """Mean posterior probabilities, of people and of teeth."""
    study, scores, teeth = group.study, group.study.scores, classed_teeth(group)
    assigned = teeth.posterior.argmax(axis=1) == np.arange(len(scores.tooth_model.letters))[:, None]
    sums = {
        "PPC": group.members @ np.nan_to_num(scores.posterior[group.rows]),
        "TPC": (assigned * teeth.weights) @ teeth.posterior,
    }
    note = (
        "The model takes findings as independent within a class, so these overstate how sure a "
        "class is."
    )
    models: list[PersonModel | ToothModel] = [study.model, scores.tooth_model]
    tables = []
    for (kind, summed), model in zip(sums.items(), models, strict=True):
        titles, found = model.titles, ratio(summed, summed.sum(axis=1, keepdims=True))
        theirs = paper.TABLE_4[kind] if model.has_paper_classes else [()] * len(titles)
        rows = [
            Row(title, numbers(ours, ".3f"), numbers(other, ".3f"))
            for title, ours, other in zip(titles, found, theirs, strict=True)
        ]
        title = f"Table 4. Mean posterior probability of each {kind}"
        tables.append(Table(title, titles, rows, [note, *group.origin], DARIC.name, "Assigned to"))
    return tables


def _fitted_to(group: Group, beside: Cohort) -> list[str]:
    return [_CALIBRATED] * (group.study.model.is_reconstruction and beside is not PIEDMONT)


def _teeth_notes(group: Group) -> list[str]:
    """The paper counts third molars, and many charts leave them out."""
    presence = group.study.items[group.rows[group.ppc >= 0], 0]
    n_lacking = int((presence[:, IS_THIRD_MOLAR] == MISSING).any(axis=1).sum())
    lacking = f"Exams with a third molar not examined, whose counts may be low: {n_lacking:,}."
    whole = "Counts of teeth include third molars, and need the rest of the mouth recorded."
    return [whole, *[lacking] * bool(n_lacking)]


def _category_notes(group: Group) -> list[str]:
    n_incomplete = group.count(*PARTIAL, Caveat.NO_DEPTH, Caveat.NO_LOSS, Caveat.PART_LOSS)
    note = f"Exams that lack some depth or loss, and may be worse than shown: {n_incomplete:,}."
    return [note] * bool(n_incomplete)


def _by_class(group: Group) -> Columns:
    return Columns(group.ppc, group.n_classes, group.design)


def _theirs(group: Group, cells: list[str], pooled: str = "") -> Sequence[str]:
    """The paper's figures belong only beside the paper's classes."""
    return [*cells, pooled] if cells and group.study.model.has_paper_classes else []


def _size_row(group: Group, beside: Cohort) -> Row:
    theirs = _theirs(group, numbers(beside.class_sizes, ",d"), f"{beside.people.sum():,}")
    return _by_class(group).size_row(theirs)


def _measure_rows(group: Group, theirs: dict[str, np.ndarray], names: Iterable[str]) -> list[Row]:
    return [
        row
        for name in names
        for row in _by_class(group).mean_rows(
            MEASURES[name],
            group.study.measures[name].to_numpy()[group.rows],
            _theirs(group, numbers(theirs[name], ".1f")),
        )
    ]


def _table(title: str, group: Group, rows: list[Row], notes: list[str], beside: Cohort) -> Table:
    notes = [*notes, *group.origin, _by_class(group).test_note]
    if n_unclassed := (group.ppc < 0).sum():
        notes.append(f"Exams with no class, which are in no column: {n_unclassed:,}.")
    return Table(title, [*group.study.model.titles, "All"], rows, notes, beside.name)
