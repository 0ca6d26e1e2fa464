"""The expression language, and its lowering to tallies and pure functions."""
