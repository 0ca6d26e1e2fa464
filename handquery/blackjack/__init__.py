"""Blackjack: the points of a hand, and the whole game under a table's rules.

>>> list(blackjack.Game(6).choices("Ts 6h", "Td"))
['hit', 'stand', 'double']
"""

from handquery.blackjack.game import Game
from handquery.blackjack.totals import points, soft

__all__ = ["Game", "points", "soft"]
