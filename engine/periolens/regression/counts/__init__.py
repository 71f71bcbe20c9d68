"""Regression for counts with many zeros, after Preisser and others."""

from periolens.regression.counts.fit import fit_counts

__all__ = ["fit_counts"]
