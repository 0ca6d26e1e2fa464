"""Hands up to a renaming of suits. Two hands are in one class if some renaming makes the one into the other.

renamings  Which suits may trade names, and the member that stands for each hand's class.
classes    All the classes, in order, each with the number of its hands.
symmetry   Proving that an expression treats the suits alike.
trial      Trying whether a function does.
advice     When to suggest `up_to_suits()`.
"""
