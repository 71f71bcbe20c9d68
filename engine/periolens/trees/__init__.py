"""One Tree type; growing and validating a mixed-model tree."""
