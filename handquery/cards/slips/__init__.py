"""Finding, by its behaviour, that a user's function does not say what was meant.

Python calls `c.rank in {"J", "Q"}` false without a word, so the count would be a plausible wrong number. No source is
read here. Now and then the function is called once more, on cards that watch what is done with them.

objections  What a rank, a name or a tuple of ranks is never rightly compared with.
spies       The cards that watch, and hands that show their cards in another order.
trial       The calls, and what follows from them.
"""
