"""Queries: where their items come from, and the operators that chain on them."""
