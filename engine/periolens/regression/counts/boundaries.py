"""What went to a boundary in a fit, and what to fit instead."""

from dataclasses import dataclass

from scipy.special import expit

from periolens.regression.counts.result import Coefficient, CountFit

_WITHOUT_DISPERSION = {"nb": "poisson", "zinb": "zip", "mzinb": "mzip"}


@dataclass(frozen=True)
class Boundary:
    name: str
    message: str


def boundaries(fit: CountFit) -> list[Boundary]:
    found = _dispersion(fit), _count_part(fit), _zero_part(fit), _search(fit)
    return [boundary for boundary in found if boundary]


def _dispersion(fit: CountFit) -> Boundary | None:
    if fit.dispersion is None:
        return Boundary(
            "phi not determined",
            "The dispersion has no finite estimate: the counts above zero are too few or too "
            "skewed to fix it. Fit the negative binomial (nb) instead.",
        )
    if fit.family.has_dispersion and fit.dispersion == 0:
        simpler = _WITHOUT_DISPERSION.get(fit.family.name)
        same = f"the {simpler} model's; report that one" if simpler else "a Poisson hurdle's"
        return Boundary(
            "phi = 0",
            "The dispersion went to its boundary of 0: the counts vary no more than Poisson "
            f"counts do. The fit equals {same}.",
        )
    return None


def _count_part(fit: CountFit) -> Boundary | None:
    if not (terms := _diverged(fit.count)):
        return None
    kind = "counts are all 0" + (" or 1" if fit.family.zeros == "hurdle" else "")
    return Boundary(
        "count-part coefficients diverge",
        f"The count part has no finite estimate for {terms}. This happens when a column separates "
        f"the zeros, marking people whose {kind}. Merge that category with another, or leave "
        "the term out. If it is a number, look for an extreme value.",
    )


def _zero_part(fit: CountFit) -> Boundary | None:
    if not (terms := _diverged(fit.zero)):
        return None
    one_part = "negative binomial (nb)" if fit.phi else "Poisson model (poisson)"
    excess = expit(fit.distribution(fit.sample.rows).log_odds)
    if fit.family.zeros == "inflated" and excess.max() < 1e-4:
        return Boundary(
            "zero-part coefficients diverge",
            "The zero part went to its boundary: there are no more zeros than the counts alone "
            f"explain, so there is no separate susceptible class. Fit the {one_part} instead.",
        )
    zeros = "zeros" if fit.family.zeros == "hurdle" else "excess zeros"
    return Boundary(
        "zero-part coefficients diverge",
        f"The zero part has no finite estimate for {terms}. These columns separate the zeros: "
        f"some people they mark have no {zeros}, or nothing else. Put fewer terms after the bar "
        f"(| 1 for none), or fit the {one_part}.",
    )


def _search(fit: CountFit) -> Boundary | None:
    if fit.search_ended:
        return None
    return Boundary(
        "not converged",
        "The search stopped before it reached a maximum, so do not use these estimates. "
        "Use fewer terms, or fit the negative binomial (nb).",
    )


def _diverged(coefficients: dict[str, Coefficient]) -> str:
    return ", ".join(term for term, found in coefficients.items() if found.estimate is None)
