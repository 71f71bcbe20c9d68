"""Preisser's flowchart from question to model, and each effect in words for its own population."""

from periolens.regression.counts.effects import Contrast, Effect
from periolens.regression.counts.families import Family

QUESTIONS = {
    "overall": "How much caries, on average, across everyone?",
    "any": "What is the chance of having any caries?",
    "susceptible": "How much caries among those susceptible to it?",
}
_POPULATIONS = {
    "overall": "Across everyone",
    "susceptible": "In the susceptible class only",
    "affected": "Among those with any caries only",
    "any": "Across everyone",
}


def model_for(question: str, *, prespecified_trial: bool = False) -> str:
    """A trial's analysis is fixed in advance, so it takes the model that is sure to converge."""
    if question == "overall":
        return "nb" if prespecified_trial else "mzinb"
    return {"any": "hurdle", "susceptible": "zinb"}[question]


def question_of(family: Family) -> str:
    """The question that a model's own coefficients answer."""
    return "any" if family.zeros == "hurdle" else family.mean_of


def meanings(family: Family) -> dict[str, str]:
    """What the coefficients of the `count` and `zero` parts are."""
    count = {
        "overall": "log ratios of the overall mean",
        "susceptible": "log ratios of the mean in the susceptible class, not of the overall mean",
    }
    zero = {
        "inflated": "log odds of an excess zero, that is, of not being susceptible",
        "hurdle": "log odds of any caries (a count above zero)",
    }
    return {"count": count[family.mean_of]} | ({"zero": zero[family.zeros]} if family.zeros else {})


def with_interval(effect: Effect) -> str:
    if effect.ratio is None or effect.low is None or effect.high is None:
        return f"None: {effect.why_not}"
    return "{} ({} to {})".format(*_figures(effect.ratio, effect.low, effect.high))


def sentence(contrast: Contrast, measure: str, outcome: str) -> str:
    """One effect in words. It always opens with the population that it applies to."""
    effect, population = contrast.effects[measure], _POPULATIONS[measure]
    if effect.ratio is None or effect.low is None or effect.high is None:
        return f"{population}, there is no estimate: {effect.why_not}."
    subject, pair = f"mean {outcome} is", f"{effect.exposed:.2f} against {effect.reference:.2f}"
    if measure == "any":
        subject = f"the odds of {outcome} above zero are"
        pair = f"a chance of {effect.exposed:.1%} against {effect.reference:.1%}"
    doubt = " The data are also consistent with no difference." * (effect.low <= 1 <= effect.high)
    ratio, low, high = _figures(effect.ratio, effect.low, effect.high)
    return (
        f"{population}, {subject} {ratio} times as high (95% interval {low} to {high}): "
        f"{pair}.{doubt}"
    )


def _figures(*ratios: float) -> list[str]:
    """A ratio and its limits, with a third decimal if two would not tell them apart."""
    decimals = 3 if max(ratios) - min(ratios) < 0.03 else 2
    return [f"{ratio:.{decimals}f}" if 0.1 <= ratio < 1000 else f"{ratio:.2g}" for ratio in ratios]
