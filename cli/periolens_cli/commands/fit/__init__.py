"""Fit a model to your own table."""
