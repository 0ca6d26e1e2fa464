"""Games whose one choice is a discard: telling them, and dealing them under best play."""

from random import Random
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.deals.batch import Batch, Scripted
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer


def with_one_discard(question: Question) -> PlayedDeal | None:
    """The game, if that is its only choice, no card goes back, and any sample of it need meet no condition."""
    game = question.process
    if not isinstance(game, PlayedDeal) or game.choices or len(game.discards) != 1 or game.space.stock.repeats:
        return None
    return None if question.has_order_words or (question.lists_hands and question.conditions) else game


class Discarding(NamedTuple):
    """Deals of such a game. Each row is a start and one of its best discards, and stands for all of its images."""

    dealer: Dealer
    renamings: Array  # [renaming, place] -> place
    starts: Array  # [turn, row] -> place: the cards before the discard that are not known
    thrown: Array  # [turn, row] -> whether that card is moved
    shares: Array  # to which the rows' chances are in proportion

    @property
    def most_rows(self) -> int:
        return self.dealer.most_rows

    def batch_drawn(self, number: int, random: Random) -> Batch:
        ends = self.shares.cumsum()
        rows = ends.searchsorted([random.randrange(int(ends[-1])) for _ in range(number)], "right")
        starts = self.renamings[random.choices(range(len(self.renamings)), k=number), self.starts.take(rows, 1)]
        stacks = Scripted(self.renamings.shape[1], starts.astype(np.int16), random, replaces=False)
        return self.dealer.deal(stacks, self.thrown.take(rows, 1))
