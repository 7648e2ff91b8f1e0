"""The fewest patients and deaths to learn from and to score.

The fewest patients behind anything that a model file holds is `stats.disclosure.MIN_GROUP`.
"""

MIN_CLASS_SIZE = 5
"""Patients in each class of a cohort."""
MIN_COHORT_SIZE = 10
"""Patients in a cohort, or in an analysis of all its patients."""
MIN_TRAINING_SIZE = 6
"""Patients in a training set, which in a fold is smaller than the cohort."""
MIN_DEATHS = 5
"""Deaths to fit or to score a survival model."""
MIN_DEATHS_TO_SCREEN = 3
"""Deaths to rank features by survival. With fewer, the screen is skipped."""
