"""Counting card by card, for questions in which order matters or there are many parts.

The diagram deals kind of card by kind of card. Here the same recursion runs the other way round: draw one card, then
deal the rest, and merge the beginnings that have the same future. For "cards until an ace" all that matters is how
many aces and how many others are left, so the 52! orders pass through a hundred states.

stage    A part, or neighbouring parts that are only read together. Its size is a number or a rule.
term     A node of the question, with the stage after which its value is known (`terms`).
cell     One thing that is remembered: a tally or an order word under way, one of its last few cards, or the value of
         a finished term that an unfinished one still needs.
pile     Dealt cards that may go back into the deck (`piles`).
state    How many cards of each atom are left, and in each pile, and a value in each cell (`states`).

`card_by_card` is the method. Start with `forward`, which draws the cards of the `stages`, and `merging`, which follows
each draw. `swaps` proves which atoms can be swapped, and `renaming` then merges the states that differ only by such a
swap. `witnesses` keeps a real deal for each state, to show to users' functions. `endings` takes last
parts that follow a rule of their own in one step, with the arithmetic of `falling`.

The draws are kept as a `graph`, and `flows` reads the chances from it. `paths` retraces it to list deals, and `guide`
to sample them. `needs`, `rewards`, `cycles` and `equations` make an endless wait finite.

`by_induction` is the method for games. `playing` and `discards` add every option to the graph, `induction` keeps the
best, and `strategy` remembers them for later questions.
"""
