"""Everything said of an exam: its scores, the headline beside the chart, the visit summary."""
