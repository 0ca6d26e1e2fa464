"""Counting by tables over the sets of cards, for a game whose one choice is a discard.

by_subsets   From any hand: inclusion and exclusion over the `subsets` of each. `redraws` says which games allow that.
by_options   From known cards: an ordinary deal for each discard.
one_discard  What both share: telling such a game, and dealing it under best play.
"""
