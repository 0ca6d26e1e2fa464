"""Ranking hands: categories, strengths and lows, as expressions and for one hand.

There are four evaluators of high hands, because no one of them suits every use.

| evaluator   | exists for                                             | is held against                              |
|-------------|--------------------------------------------------------|----------------------------------------------|
| `book.py`   | counting: expressions, for any rules, deck and size    | the judge and the naive evaluator            |
| `judge.py`  | one hand at a time, for any rules, deck and size       | the naive evaluator                          |
| `bits.py`   | the judge's fast path: standard rules, different cards | the naive evaluator, through the judge       |
| `scores.py` | showdowns and equities: exactly five cards, by look-up | the naive evaluator, through `Game.high`     |

The first two find the best five of a category with one function, `score_as`.

`test_every_evaluator_agrees`, in `tests/poker/test_rankings.py`, runs the same hands through all four. The naive
evaluator, `tests/support/naive_poker.py`, tries every five cards and shares no code with them. Omaha's categories have
expressions of their own, in `games/expressions.py`, which `tests/poker/test_equity.py` holds against it too. For the
standard rules an equity fills the look-up all at once, in `equities/tables.py`, which `test_tables.py` checks in full.
"""
