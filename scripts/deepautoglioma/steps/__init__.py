"""The estimators that a model is made of."""
