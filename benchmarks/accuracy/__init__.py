"""The accuracy table of docs/accuracy.md: `python -m benchmarks.accuracy --help`."""
