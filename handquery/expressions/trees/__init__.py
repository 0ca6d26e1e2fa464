"""Expressions as they were written: trees that can be printed, pickled, checked for slips and lowered to nodes."""
