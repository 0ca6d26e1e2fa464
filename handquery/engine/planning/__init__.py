"""Deciding how a question is answered. Read these in order:

planner  Runs the search. What is in the way, such as a function that sees every card, it leaves to a scan.
search   The one loop that tries the methods, and records why each gave up.
methods  The table of them.
easy     If every method gives up: the conditions that can still be counted.
plan     The result: what a method counted, what is left to scan, and why.
suits    The check behind `up_to_suits()`, and when to suggest it.
"""
