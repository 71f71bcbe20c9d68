"""Results as readable text and tables, the same in a terminal and on a page."""

import pandas as pd

from periolens.trees.cross_validation import MEASURES, CrossValidation
from periolens.trees.leaves import is_off
from periolens.trees.result import TreeFit
from periolens.trees.selection import Selection
from periolens.trees.tree import Leaf, Tree
from periolens.trees.validation import Validation
from periolens.trees.wording import horizon_text, risk_text, rule


def sample_text(fit: TreeFit) -> str:
    text = (
        f"{fit.n_teeth:,} teeth of {fit.n_patients:,} patients; "
        f"{fit.n_lost:,} lost {horizon_text(fit.tree)}."
    )
    if fit.n_censored:
        text += (
            f" {fit.n_censored:,} were last seen sooner: they count in proportion, and the "
            "observed rates are Kaplan-Meier's."
        )
    return text


def model_text(fit: TreeFit) -> str:
    return f"Patient variance {fit.patient_variance:.2f}; log-likelihood {fit.log_likelihood:.2f}."


def fit_tables(fit: TreeFit) -> dict[str, pd.DataFrame]:
    tables = {"Leaves": leaves_in_words(fit.tree)}
    if fit.selection is not None:
        tables[f"Predictors, in {fit.selection.bootstraps} bootstraps"] = selection_in_words(
            fit.selection
        )
    if fit.cv is not None:
        tables[f"Cross-validation, {len(fit.cv.thresholds)} folds"] = cv_in_words(fit.cv)
    return tables


def validation_tables(result: Validation) -> dict[str, pd.DataFrame]:
    in_words = checked_leaves_in_words if result.is_same_horizon else leaves_in_words
    return {"Overall": overall_in_words(result), "Leaves": in_words(result.tree)}


def leaves_in_words(tree: Tree) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": str(group),
            "Rule": rule(tree, path),
            "Teeth": f"{leaf.n:,}",
            "Lost": f"{leaf.events:,}",
            "Risk": risk_text(leaf.risk),
            "Observed": "not known" if leaf.observed is None else risk_text(leaf.observed),
            "95% interval": risk_text(*leaf.interval) if leaf.interval else "",
        }
        for group, (path, leaf) in enumerate(zip(tree.paths, tree.leaves, strict=True), start=1)
    )


def checked_leaves_in_words(tree: Tree) -> pd.DataFrame:
    return leaves_in_words(tree).assign(Check=list(map(_verdict, tree.leaves)))


def _verdict(leaf: Leaf) -> str:
    if leaf.observed is None:
        return ""
    if not is_off(leaf):
        return "consistent"
    return "risk too low" if leaf.risk < leaf.observed else "risk too high"


def selection_in_words(selection: Selection) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Predictor": row.predictor,
            "Level": row.level,
            "Chosen": f"{row.frequency:.0%}",
            "Kept": "yes" if row.kept else "no",
            "First cut": "" if pd.isna(row.cut) else f"{row.cut:g}",
            "Its middle 90%": "" if pd.isna(row.cut) else f"{row.cut_low:g} to {row.cut_high:g}",
        }
        for row in selection.table.itertuples()
    )


def cv_in_words(cv: CrossValidation) -> pd.DataFrame:
    rows = [("AUC", f"{cv.auc:.2f}", _span(cv.interval("auc")))]
    for measure in MEASURES[1:]:
        share, interval = getattr(cv, measure), cv.interval(measure)
        rows.append((measure.capitalize(), risk_text(share), risk_text(*interval)))
    return _estimates(rows)


def overall_in_words(result: Validation) -> pd.DataFrame:
    return _estimates(
        [
            ("AUC", f"{result.auc:.2f}", _span(result.auc_interval)),
            ("Observed loss", risk_text(result.observed), risk_text(*result.observed_interval)),
            ("Predicted loss", risk_text(result.predicted), ""),
            ("Brier score", f"{result.brier:.3f}", ""),
        ]
    )


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.2f}–{interval[1]:.2f}"


def _estimates(rows: list[tuple[str, str, str]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["Measure", "Estimate", "95% interval"])
