"""The engine answers a question about the cards that are dealt. It knows no game.

A query hands over its source, its conditions and its key. Read these files in order to follow them to an answer:

question   The conditions and the key, lowered to nodes.
methods/   The ways to count a question without visiting its hands: one file for each, and one list of them all.
search     The one loop that tries that list, and records why each method gave up.
planner    Runs the search. If every method gives up, it leaves a condition to a scan and searches again.
chances    The same for a deal with rules, which cannot be scanned.
plan       The result: what a method counted, what is left to scan, and why.

The methods are built from these parts:

diagrams/  Decision diagrams, which deal the deck one kind of card at a time.
draws/     States that are followed one drawn card at a time, for order, rules and many parts.
probing/   A user's function, called once for each class of hands. Both of the above use it.
running/   Options, budgets, progress bars, scans and workers.
spaces/    What can be dealt, and the hand at each index.
"""
