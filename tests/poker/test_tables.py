from itertools import combinations_with_replacement

import numpy as np

from handquery import Card, Hand, Rank, Suit, poker
from handquery.poker.equities.tables import standard_scores


def test_the_scores_of_all_fives_order_them_as_their_strengths_do():
    fives = [five for five in combinations_with_replacement(Rank, 5) if len(set(five)) > 1]
    unsuited, suited = standard_scores(np.array(fives))
    suits, pairs = list(Suit), set()
    for five, in_several, in_one in zip(fives, unsuited.tolist(), suited.tolist(), strict=True):
        pairs.add((in_several, poker.strength(Hand(map(Card, five, suits * 2)))))
        assert bool(in_one) == (len(set(five)) == 5)
        if in_one:
            pairs.add((in_one, poker.strength(Hand(Card(rank, suits[0]) for rank in five))))
    strengths = [strength for _, strength in sorted(pairs)]
    assert len(dict(pairs)) == 7462 and strengths == sorted(set(strengths))
