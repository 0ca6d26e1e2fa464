"""Steps over piles: a user's simulation is run once for each way in which its draws can fall.

Take a bag with two red marbles and a blue one, and a step that moves one marble to a cup. The step is run twice, and is
handed first a red marble and then the blue one. That gives two states, of weights 2 and 1. A second round runs the step
from each of those, and two of its three runs end with one marble of each colour in the cup. Those are merged, and that
is why ten turns cost about ten times one turn:

>>> def move(t):
...     t.cup += t.bag.draw()
>>> game = piles(bag=Deck({"red": 2, "blue": 1}), cup=[]).then(move, times=2)
>>> game.probability(has("red", "blue").of("cup"))
2/3 = 66.67% (1 in 1.50)

exact       The chance of each state after each round, and the answer to a question.
meter       The time and the memory that this takes.
at_random   The same steps with random draws.
running     One run of a step or a question, and the checks on it.
state       The `t` that they are given.
heaps       Piles, and the hands that come out of them.
chance      What a draw gives: each outcome in turn, or one at random.
kinds       The cards that nothing has told apart so far, and a pile as one integer.
simulation  What the user wrote.
"""
