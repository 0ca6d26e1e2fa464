"""A diagram for what is left over once melds are taken.

`machine` reads a hand one kind of card at a time, and holds the idea. `order` chooses the order in which it reads them,
and `building` runs it over every hand.
"""
