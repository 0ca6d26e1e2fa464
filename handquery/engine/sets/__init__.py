"""Counting by tables over the sets of cards, for deals and games that tell all the cards apart.

by_tables    A deal of fixed sizes, such as one unknown hand against another.
table_games  The same with choices. `payoffs` says what each play gives, and `worths` works backward to the best.
             `strategy` looks that up for real cards.

Both lay the question out in `tables`. Its `views` are the sets that it reads, each with its `values` in an array in
`colex` order. A `seating` says which cards make a table's rows, which are `shared` and taken up to suits, and which are
hidden. `sweep` sets each hand against all the hidden ones at once.

Where the one choice is a discard:

discarding   From any hand, as a part of `table_games`: inclusion and exclusion over the subsets of each hand. `keeping`
             reads the views of such a game.
by_options   From known cards: an ordinary deal for each discard.
one_discard  What both share: telling such a game, and dealing it under best play.
"""
