"""Rebuilds the shipped parameters from NHANES and the tables of Morelli et al. 2017."""
