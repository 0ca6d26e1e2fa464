"""The expression language. From the top down:

words/      What users call to make an expression: `count`, `when`, `until` and the rest.
expression  The `Expression` that they hold, with its operators and methods.
trees/      An expression as it was written, and the checks on that.
lowered/    What it becomes once it is bound to a deck: nodes, which the engine counts.
"""
