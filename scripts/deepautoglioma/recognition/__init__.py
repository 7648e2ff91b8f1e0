"""Telling whether a sample is one that the model has learnt. None of this depends on the classifier."""
