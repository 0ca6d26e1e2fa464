"""What a user's loop over a hand's cards can learn.

A probed function runs as it is, on real hands. When it starts a loop over one, we ask what that loop could find out.
For `len({c.suit for c in h}) == 4`:

1. `functions.syntax` leads from the running frame to the comprehension, and checks that the source is what is running.
2. `names` and `inert` check that its element, `c.suit`, changes nothing. So it can be run on each kind of card.
3. `flow` follows the values to where they are used. A set under `len` shows only how many values occur.
4. `facts` writes that as a node, here the number of suits held, by which the hands are split into classes.

`sites` starts this for each form of loop. Where it fails, the function is given `standins`, which report the one
attribute that is read of them, so long as `functions.reach` finds no way for it to tell them from cards.

Every step may raise `CannotAnalyse`. Then a wider fact is taken, or the hands are scanned. That costs time, but never
changes the answer.
"""
