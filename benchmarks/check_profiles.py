"""`python -m benchmarks.check_profiles NHANES_DIR` prints the figures in the docs as Markdown."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from periolens.clinical.cdc_aap import cdc_aap
from periolens.exam import Exams
from periolens.exam.sites import extent
from periolens.exam.teeth import IS_THIRD_MOLAR, IS_UPPER, POSITION
from periolens.profiles.calibration import agreement
from periolens.profiles.calibration.person import fit_measured
from periolens.profiles.calibration.person_model import person_model
from periolens.profiles.calibration.recipes import pairwise_correlation
from periolens.profiles.calibration.survey import Survey, read_cycles
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import ppc_items, tpc_items
from periolens.profiles.measures import mouth_measures
from periolens.profiles.model import shipped_person_model, shipped_tooth_model
from periolens.profiles.published import DARIC, DARIC_CROWNS, DARIC_EXTENT_PCT, TPC_PCT_WITHIN_PPC
from periolens.profiles.simulate import simulate
from periolens.profiles.stability import stability

TABLE_2 = {
    **{f"{index}, %": means for index, means in DARIC_EXTENT_PCT.items()},
    "Teeth": DARIC.teeth,
    "Crowns": DARIC_CROWNS,
}
_MIRROR = np.r_[15:-1:-1, 31:15:-1]
_TOOTH, _SITE = np.divmod(np.arange(192), 6)


def table_2(exams: Exams) -> dict[str, float]:
    loss, depth, teeth = mouth_measures(exams).T
    by_tooth = [
        100 * (values >= 1).sum(axis=1) / teeth for values in (exams.gi, exams.highest_plaque)
    ]
    bleeding, crowns = 100 * extent(exams.bop, at_least=1), np.nansum(exams.crown, axis=1)
    columns = (loss, depth, bleeding, *by_tooth, teeth, crowns)
    return {name: float(values.mean()) for name, values in zip(TABLE_2, columns, strict=True)}


def texture(exams: Exams) -> dict[str, float]:
    """What makes a chart look real. Third molars are left out: NHANES does not probe them."""
    depth, loss = (
        np.where(IS_THIRD_MOLAR[:, None], np.nan, values) for values in (exams.pd_mm, exams.cal_mm)
    )
    counts = np.bincount(np.digitize(depth[~np.isnan(depth)], [2, 3, 4, 6]), minlength=5)
    bands = ("0-1", "2", "3", "4-5", "6+")
    found = {
        f"Depth {mm} mm, %": 100 * n / counts.sum() for mm, n in zip(bands, counts, strict=True)
    }
    same_site = _SITE[:, None] == _SITE
    pairs = {
        "next site": (_TOOTH[:, None] == _TOOTH) & (_SITE[:, None] + 1 == _SITE) & (_SITE != 3),
        "next tooth": (_TOOTH[:, None] + 1 == _TOOTH) & same_site,
        "left and right": (_MIRROR[_TOOTH][:, None] == _TOOTH) & same_site,
    }
    for name, values in (("Depth", depth), ("Loss", loss)):
        found |= {f"{name}: {pair}, r": r for pair, r in _likeness(values, pairs).items()}
    lost = ~exams.present
    groups = {
        "front teeth": POSITION <= 3,
        "premolars": np.isin(POSITION, [4, 5]),
        "molars": np.isin(POSITION, [6, 7]),
    }
    for arch, in_arch in (("upper", IS_UPPER), ("lower", ~IS_UPPER)):
        found |= {
            f"Lost {arch} {n}, %": 100 * lost[:, in_arch & g].mean() for n, g in groups.items()
        }
    tooth = np.arange(32)
    pairs = {
        "next tooth": (tooth[:, None] + 1 == tooth) & (tooth != 16),
        "left and right": _MIRROR[:, None] == tooth,
    }
    return found | {f"Lost: {n}, r": r for n, r in _likeness(lost.astype(float), pairs).items()}


def tooth_mix_pct(exams: Exams) -> np.ndarray:
    posterior = shipped_tooth_model().posterior(tpc_items(exams)).reshape(-1, len(LETTERS))
    classes = posterior[~np.isnan(posterior[:, 0])].argmax(axis=1)
    return 100 * np.bincount(classes, minlength=len(LETTERS)) / len(classes)


def classes_of(exams: Exams) -> np.ndarray:
    return shipped_person_model().posterior(ppc_items(exams)).argmax(axis=1)


def across_cycles(fitted: Survey, scored: Survey) -> float:
    """Total variation of a model that never saw the cycle that it scores."""
    table = agreement.scored_table(scored, person_model(fit_measured([fitted])))
    return agreement.total_variation(table, scored.published)


def _likeness(values: np.ndarray, pairs: dict[str, np.ndarray]) -> dict[str, float]:
    columns = values.reshape(len(values), -1)
    correlation, support = pairwise_correlation(columns, columns)
    return {name: np.average(correlation, weights=support * kept) for name, kept in pairs.items()}


def _print(title: str, rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| | {' | '.join(LETTERS)} |\n{'|---' * 8}|")
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


def _pairs(ours: list[dict], theirs: list[dict], form: str) -> Iterable[list[str]]:
    for name in ours[0]:
        digits = ".2f" if name.endswith(", r") else form
        cells = (
            f"{a[name]:{digits}} ({b[name]:{digits}})" for a, b in zip(ours, theirs, strict=True)
        )
        yield [name, *cells]


def _print_calibration(surveys: list[Survey], exams: Exams) -> None:
    for survey, other in (surveys, surveys[::-1]):
        ours, theirs = agreement.scored_table(survey, shipped_person_model()), survey.published
        title = f"{theirs.name}: total variation {agreement.total_variation(ours, theirs):.1%}"
        title += f"; {across_cycles(other, survey):.1%} when calibrated on the other cycle"
        _print(title, agreement.side_by_side(ours, theirs))
    firm = stability(exams)
    print(f"\nKept by re-probing {np.nanmean(firm.kept_by_reprobing):.1%}")
    print(f"Kept by other reconstructions {np.nanmean(firm.kept_by_reconstructions):.1%}")
    print(f"Borderline {firm.is_borderline.mean():.1%}")
    shares = {
        "PPC, % of people": 100 * np.bincount(firm.best[firm.best >= 0]) / (firm.best >= 0).sum(),
        "PPC after re-probing": 100 * np.nanmean(firm.reprobing, axis=0),
        "TPC, % of teeth": tooth_mix_pct(exams),
    }
    _print("NHANES", ([name, *(f"{x:.1f}" for x in row)] for name, row in shares.items()))


def _print_hygiene(exams: Exams) -> None:
    """How far bleeding, gingival index and plaque can move a class."""
    category = cdc_aap(exams).names
    rows = []
    for label, chosen, sign in (("Severe, spotless", "severe", 0), ("None, inflamed", "none", 1)):
        mouths = exams[category == chosen].with_findings(gi=sign, tooth_plaque=sign, bop=0)
        shares = np.bincount(classes_of(mouths), minlength=len(LETTERS)) / len(mouths)
        rows.append([label, *(f"{100 * share:.0f}" for share in shares)])
    _print("NHANES by CDC/AAP with the signs imposed, % in each class", rows)


def _print_simulator(exams: Exams) -> None:
    mouths = [simulate(2000, letter) for letter in LETTERS]
    paper = [{name: means[k] for name, means in TABLE_2.items()} for k in range(len(LETTERS))]
    kept = (f"{100 * np.mean(classes_of(drawn) == k):.0f}" for k, drawn in enumerate(mouths))
    rows = [*_pairs([*map(table_2, mouths)], paper, ".1f"), ["Scored as drawn, %", *kept]]
    _print("Simulated (Table 2)", rows)
    classes = classes_of(exams)
    real = [texture(exams[classes == k]) for k in range(len(LETTERS))]
    _print("Simulated (NHANES)", _pairs([*map(texture, mouths)], real, ".0f"))
    rows = []
    for ppc, figure in TPC_PCT_WITHIN_PPC.items():
        mix = zip(LETTERS, tooth_mix_pct(mouths[LETTERS.index(ppc)]), strict=True)
        cells = (f"{x:.1f}" + (f" ({figure[tpc]})" if tpc in figure else "") for tpc, x in mix)
        rows.append([f"PPC-{ppc}", *cells])
    _print("TPC mix (Figure 2)", rows)


if __name__ == "__main__":
    cycles = read_cycles(Path(sys.argv[1]))
    everyone = Exams.concat(list(cycles.values()))
    _print_calibration([Survey.of(exams, table) for table, exams in cycles.items()], everyone)
    _print_hygiene(everyone)
    _print_simulator(everyone)
