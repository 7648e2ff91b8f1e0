"""Matching the files' samples into one cohort, with its controls."""
