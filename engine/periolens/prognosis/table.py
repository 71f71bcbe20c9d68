"""The risks of a file of exams, a row a tooth."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from periolens.clinical.visit_kinds import BASELINE, stated_kinds
from periolens.exam import Exams, Status
from periolens.exam.teeth import IS_THIRD_MOLAR
from periolens.prognosis.risks import Prognosis, prognose
from periolens.trees.tree import Tree


def baselines(exams: Exams) -> np.ndarray:
    """For each exam, the position of its patient's latest stated baseline, or else first exam.

    Exams are in the order of their dates, else of the file.
    """
    position = np.arange(len(exams))
    if "patient" not in exams.info:
        patient = np.zeros(len(exams), dtype=int)
    else:
        names = exams.text("patient")
        patient = np.where(names == "", -1 - position, pd.factorize(names)[0])
    dates = exams.text("date")
    order = np.lexsort((pd.factorize(dates, sort=True)[0], dates == "", patient))
    is_first = ~pd.Series(patient[order]).duplicated().to_numpy()
    starts = is_first | (stated_kinds(exams)[order] == BASELINE)
    latest = np.maximum.accumulate(np.where(starts, position, 0))
    return np.asarray(order[latest][np.argsort(order)])


def risk_tables(
    exams: Exams, tree: Tree, *, estimate_bone_loss: bool = False, each_visit: bool = False
) -> Iterator[pd.DataFrame]:
    """The table in parts, for the teeth, roots and implants of each exam.

    A later visit repeats the risks of its baseline, unless `each_visit` starts afresh.
    """
    first = np.arange(len(exams)) if each_visit else baselines(exams)
    for start in range(0, len(exams), 4096):
        block = slice(start, start + 4096)
        baseline = exams[first[block]]
        found = prognose(baseline, tree, estimate_bone_loss=estimate_bone_loss)
        yield _rows(exams[block], baseline, found)


def _rows(exams: Exams, baseline: Exams, found: Prognosis) -> pd.DataFrame:
    is_implant, is_root = exams.marked(Status.IMPLANT), exams.marked(Status.ROOT)
    listed = exams.present | is_implant | is_root
    exam, tooth = np.nonzero(listed)
    has_risk = (found.covered & exams.present)[listed]
    needs = np.full(len(exam), "", dtype=object)
    for name, lacking in found.needs.items():
        needs[lacking[listed] & has_risk] += f", {name}"
    reasons = {
        "implant: outside the model": is_implant[listed],
        "retained root: outside the model": is_root[listed],
        "third molar: outside the model": IS_THIRD_MOLAR[tooth],
        "not charted as present at the baseline": ~has_risk,
        "rests on bone loss estimated from attachment loss": found.estimated[listed],
    }
    group = pd.Series(found.group[listed], dtype="Int64")
    return pd.DataFrame(
        {
            "patient": exams.text("patient")[exam],
            "date": exams.text("date")[exam],
            **({"visit": exams.text("visit")[exam]} if "visit" in exams.info else {}),
            "tooth": tooth + 1,
            "group": group.where(has_risk & (group > 0)),
            "risk": np.where(has_risk, found.risk[listed], np.nan),
            "needs": pd.Series(needs, dtype="str").str.removeprefix(", "),
            "risk_low": np.where(has_risk, found.lowest[listed], np.nan),
            "risk_high": np.where(has_risk, found.highest[listed], np.nan),
            "baseline": _visit_names(baseline)[exam],
            "note": np.select(list(reasons.values()), list(reasons), ""),
        }
    )


def _visit_names(exams: Exams) -> np.ndarray:
    return np.where(exams.text("date") == "", exams.text("visit"), exams.text("date"))
