"""Users' tables in; cohort, model and result files in and out."""
