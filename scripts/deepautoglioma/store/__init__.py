"""The suite's own files: cohorts, models and results."""
