"""The cut-offs behind the verdicts that several stages put into words."""

ALPHA = 0.05
DEATHS_FOR_PRECISION = 30
"""With fewer deaths, survival scores are reported as rough."""
