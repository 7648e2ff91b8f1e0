"""Drawing, kept apart from computing."""
