"""An honest comparison of logit, tree and network predictors, after Gansky (2003)."""

from periolens.regression.comparison.compare import compare_predictors

__all__ = ["compare_predictors"]
