"""What a query runs on, beneath its operators.

weighed    What all have in common: items with weights.
base       Those that can be listed, and the operators that visit them. `items` are a user's own.
selecting  Those that the engine plans: `dealt` for fixed sizes, `suits` up to suits, and `chances` for rules and games.
"""
