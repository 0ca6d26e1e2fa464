"""Counting with a decision diagram, which deals the deck one kind of card at a time.

Dealing is a recursion: take some of the first cards, then deal the rest. To a given question most of its branches are
alike, and a diagram is that recursion with those branches merged. Read `diagram`, `product`, `counting` and then
`compiler`. The methods are `by_diagram`, and `by_sizes` for a deal with rules.

The words, with `deal(a=2, b=3).count(count(ACE).of("a", "b") > count(KING).of("a", "b"))` for an example:

tally    A whole-number weight for each card, summed over some parts: the number of aces. An expression is lowered
         to tallies and pure functions of them.
atom     Cards that every tally weighs alike: the aces, the kings, and the 44 others.
layer    One or a few atoms, dealt in one step of the recursion.
slot     Parts that are only read together, and so are dealt as one: a and b are one slot of five cards.
choice   How many cards of each of a layer's atoms go to each slot: "two aces to the slot".
way      One set of physical cards that makes a choice. Two aces can be taken in six ways.
column   Choices that a diagram cannot tell apart. To `has(ACE)`, one ace and two are the same column.
vertex   All the beginnings of deals that have the same future. Vertex 0 is dead: no deal passes through it.
step     A diagram's table for one layer, from a vertex and a column to a vertex of the next layer.
end      A vertex after the last step. Each has a value, such as True.
bounds   The constraints that are built into a diagram as edges to the dead vertex: a slot's size, or the conditions
         so far. A diagram without them also gives values to deals of the wrong size, which are dropped later.
"""
