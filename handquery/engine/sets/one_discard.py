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
    """Deals of such a game. Its possible starts are equally likely, and so are the best discards of each."""

    dealer: Dealer
    cards: int  # in the pool
    starts: Array  # [turn, start] -> place: the cards before the discard that are not known
    firsts: Array  # [start] -> the first of its best discards. One more ends the last
    thrown: Array  # [turn, best discard] -> whether that card is moved

    @property
    def most_rows(self) -> int:
        return self.dealer.most_rows

    def batch_drawn(self, number: int, random: Random) -> Batch:
        generator = np.random.default_rng(random.getrandbits(128))
        starts = generator.integers(0, len(self.firsts) - 1, number)
        discards = generator.integers(self.firsts.take(starts), self.firsts.take(starts + 1))
        stacks = Scripted(self.cards, self.starts.take(starts, 1).astype(np.int16), random, replaces=False)
        return self.dealer.deal(stacks, self.thrown.take(discards, 1))
