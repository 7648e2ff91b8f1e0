"""Scores from held-out patients: plan the splits, run each part, merge."""
