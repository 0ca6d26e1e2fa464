"""Evaluating expressions over many deals at once, with NumPy. Scans, samples and the draw card by card use it.

The nodes are the same that a diagram reads. Here each gets a *column*: a small number for every row of a batch, which
stands for one of the node's values. A function is called once for each combination of values that occurs, in plain
Python, and after that it is a look-up. So every expression means just what it does for a single hand.

lookup       Columns, and a function as a table that is filled as values occur.
tallies      All the tallies of a question, added up in a few machine words.
order_words  A state for each row, stepped card by card.
program      A whole expression, fed one card at a time.
"""
