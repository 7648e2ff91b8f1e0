"""Packaging the suite, and the slow tests that install it as admins and Python users do."""
