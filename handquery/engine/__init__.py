"""The engine answers a question about the cards that are dealt. It knows no game.

A query hands over its source, its conditions and its key. Read these files in order to follow them to an answer:

question   The conditions and the key, lowered to nodes.
methods/   The ways to count a question without visiting its hands: one file for each, and one list of them all.
search     The one loop that tries that list, and records why each method gave up.
planner    Runs the search. If a function is in the way, it leaves that to a scan and searches again.
easy       If every method gives up: the conditions that can still be counted.
chances    The same for a deal with rules, which cannot be scanned.
plan       The result: what a method counted, what is left to scan, and why.
suits/     After `up_to_suits()`: the classes of hands, which a scan then visits instead.

The methods are built from these parts:

diagrams/  Decision diagrams, which deal the deck one kind of card at a time.
draws/     States that are followed one drawn card at a time, for order, rules and many parts.
probing/   A user's function, called once for each class of hands. Both of the above use it.
running/   Options, budgets, progress bars, scans, samples and workers.
arrays/    Expressions evaluated over many deals at once, for scans, samples and estimates.
spaces/    What can be dealt, and the hand at each index.
"""
