"""What is printed: the visit as a PDF, and the cohort report."""
