"""Probing: calling a user's function once for each class of hands that it cannot tell apart.

`prober` calls the function, `observer` turns what it reads into classes, and `loops` reads its source to find how
little a loop over the cards can learn.
"""
