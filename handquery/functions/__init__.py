"""Users' functions, as far as that needs no deck.

trust        Telling our own functions from users'.
guards       Taking one in, and checking that its outer variables do not change before it runs.
leftovers    Functions from a loop that has ended.
chance       Functions that draw random numbers, or use up an iterator.
verdicts     What counts as yes or no.
composition  Two functions as one.
bytecode     What a function's compiled code shows.
reach        All that a function can reach, and whether it can ask for a card's identity.
source       From running code to its `syntax` tree, wherever it was typed (`prompts`).
recording    Cards that record how a function reads them.

With a deck at hand, `cards/slips/` finds a function's slips, and `engine/probing/` turns what it reads into classes of
hands.
"""
