"""Equities. Every way gives the same thing: how much weight falls to each set of winners (`outcomes`).

runouts  Known hands, and Omaha before the flop: boards in classes, for each match-up up to a renaming of suits.
kinds    Hold'em ranges: count by ranks alone, then correct the boards that bring a flush.
boards   Omaha ranges from the flop on: a table of scores by pair of cards and runout.
studs    Games without a board: each player's completions, visited, or paired (`pairing`) if that is quicker.
         One unknown hand against finished ones is counted by a query.
trials   Estimates: draw whole deals, and reject those that clash.

`players` reads the arguments, and `planning` chooses the way. Each way lists `matchups`, a piece at a time, and notes
their deals in one of the `ledgers`, which alone know whether a player is followed hand by hand.
A card is a number here: 4 times its rank, counted from 0, plus its suit.
"""
