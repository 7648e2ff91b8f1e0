"""The two usual chains of steps as scikit-learn estimators, for its cross-validation and searches."""
