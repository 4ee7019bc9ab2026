"""Measurements of the library and the app, each beside its peer. Run `python -m benchmarks`."""
