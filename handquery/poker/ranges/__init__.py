"""Ranges: sets of hands with weights, and their place in the expression language."""
