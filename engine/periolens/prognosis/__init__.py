"""A tree applied to a chart, and the published tree."""
