"""Scores as tables. Their columns are described in docs/scoring.md."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from periolens.assessment.caveats import Caveat, unpacked
from periolens.clinical.cdc_aap import CATEGORIES
from periolens.clinical.grading import GRADES
from periolens.clinical.staging import CASES, EXTENTS, STAGES
from periolens.exam import Exams
from periolens.profiles.items import INDICES
from periolens.profiles.model import PersonModel, ToothModel

if TYPE_CHECKING:
    from periolens.assessment.scores import Scores

# With more, small probabilities would be written as 2.742e-7.
_DECIMALS = 6


def exam_table(scores: "Scores") -> pd.DataFrame:
    model, letters = scores.model, scores.model.letters
    # Rounding the running total keeps the sum at one.
    totals = scores.posterior.cumsum(axis=1).round(_DECIMALS)
    probabilities = np.diff(totals, prepend=0).round(_DECIMALS).T
    index_bits = scores.observed @ (1 << np.arange(len(INDICES)))
    columns = {
        **_identity(scores.exams),
        "ppc": _text(letters, scores.ppc),
        **{f"p_{key.lower()}": row for key, row in zip(letters, probabilities, strict=True)},
        "teeth": pd.array(scores.teeth, dtype="Int64")
        if np.isnan(scores.teeth).any()
        else scores.teeth.astype(int),
        "cdc_aap": _text(CATEGORIES, scores.cdc_aap),
        "stage": _text(STAGES, scores.stage),
        "grade": _text(GRADES, scores.grade),
        "case": _text(CASES, scores.case),
        "extent": _text(EXTENTS, scores.extent),
        "cdc_aap_at_least": scores.has(Caveat.AT_LEAST_MILD, Caveat.AT_LEAST_MODERATE),
        "deepest_mm": scores.deepest_mm.astype(float).round(3),
        "ppc_name": _text(model.class_names, scores.ppc),
        "runner_up": _text(letters, scores.runner_up),
        "ppc_structural": _text(letters, scores.structural_ppc),
        "provisional": scores.provisional,
        **_stability(scores),
        "indices": _worded(index_bits, _index_list),
        "model": _model_column(model, len(scores)),
        "caveats": _worded(scores.caveat_bits, _caveat_list),
    }
    return pd.DataFrame(columns)


def tooth_table(scores: "Scores") -> pd.DataFrame:
    exams, model = scores.exams, scores.tooth_model
    rows, teeth = np.nonzero(exams.present)
    tpc = scores.tpc[rows, teeth]
    texts, codes = tooth_caveats(scores)
    columns = {
        **{name: column.take(rows) for name, column in _identity(exams).items()},
        "tooth": teeth + 1,
        "tpc": _text(model.letters, tpc),
        "probability": scores.tpc_probability[rows, teeth].round(_DECIMALS),
        "tpc_name": _text(model.class_names, tpc),
        "model": _model_column(model, len(rows)),
        "caveats": _text(texts, codes[rows, teeth]),
    }
    return pd.DataFrame(columns)


def tooth_caveats(scores: "Scores") -> tuple[list[str], np.ndarray]:
    """The caveats that a tooth can have, and each tooth's first as a code, of shape (n, 32)."""
    exams, names = scores.exams, scores.tooth_model.class_names

    def named_for_blank(name: str, index: str) -> np.ndarray:
        is_named = scores.tpc == (names.index(name) if name in names else len(names))
        return np.asarray(is_named & (np.isnan(getattr(exams, index)) | (index in scores.without)))

    found = {
        "No class: no periodontal finding": exams.present & (scores.tpc < 0),
        "GI: gingival index not recorded": named_for_blank("GI", "gi"),
        "Crown: crowns not recorded": named_for_blank("Crown", "crown"),
        "Provisional: attachment loss is unknown": exams.present
        & (np.isnan(exams.cal_mm).all(axis=2) | ("ial" in scores.without)),
        "Provisional: recession was assumed": exams.present & (exams.rec_assumed == 1).any(axis=2),
    }
    return list(found), np.select(list(found.values()), range(len(found)), -1)


def model_label(model: PersonModel | ToothModel) -> str:
    """The model as exports name it; the shipped one calls itself a reconstruction."""
    return f"{model.name} ({model.version})"


def _stability(scores: "Scores") -> dict[str, Any]:
    if (trials := scores.stability) is None:
        return {}
    has_class = scores.ppc >= 0
    return {
        "stability": np.where(has_class, trials.kept, np.nan),
        "stability_reprobing": np.where(has_class, trials.kept_by_reprobing, np.nan),
        "stability_reconstructions": np.where(has_class, trials.kept_by_reconstructions, np.nan),
        "borderline_with": _text(
            scores.model.letters, np.where(has_class & trials.is_borderline, trials.rival, -1)
        ),
    }


def _identity(exams: Exams) -> dict[str, Any]:
    names = ("patient", "date", "visit") if "visit" in exams.info else ("patient", "date")
    info = exams.info.reindex(columns=names)
    return {name: info[name].astype("str").array for name in names}


def _text(names: Sequence[str | None], codes: np.ndarray) -> Any:
    return pd.array(list(names), dtype="str").take(codes, allow_fill=True)


def _model_column(model: PersonModel | ToothModel, n_rows: int) -> Any:
    return _text([model_label(model)], np.zeros(n_rows, dtype=int))


def _worded(bits: np.ndarray, word: Callable[[int], str]) -> Any:
    """Text made once for each distinct value, since a cohort has few."""
    codes, distinct = pd.factorize(bits)
    return _text([word(value) or None for value in distinct], codes)


def _index_list(bits: int) -> str:
    return " ".join(index for position, index in enumerate(INDICES) if bits >> position & 1)


def _caveat_list(bits: int) -> str:
    return "; ".join(caveat.value for caveat in unpacked(bits))
