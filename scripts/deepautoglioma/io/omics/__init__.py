"""Matrices, annotations and lists of features."""
