"""Expressions bound to a deck. A `scope` makes the `nodes`: tallies of cards, and pure functions of their `values`."""
