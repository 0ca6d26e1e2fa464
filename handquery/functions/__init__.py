"""Users' functions, as far as that needs no deck.

trust        Telling our own functions from users'.
intake       Taking one in. `guards` then checks that its outer variables do not change before it runs.
verdicts     What counts as yes or no.
composition  Two functions as one.
source       From running code to its `syntax` tree, wherever it was typed (`prompts`).
written      What that tree spells out, for warnings.
reach        Whether a function can reach random numbers, or ask for a card's identity.
recording    Cards that record how a function reads them.

With a deck at hand, `cards/mismatches.py` and `expressions/mistakes.py` give the warnings, and `engine/probing/` turns
what a function reads into classes of hands.
"""
