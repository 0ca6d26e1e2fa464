"""Loops that count by assignment, or run over a copy of the hand."""

from collections import Counter
from itertools import chain, combinations, starmap

import pytest

from handquery import *

SMALL = STANDARD.only(lambda c: c.rank >= QUEEN)


def by_assignment(h):
    n = 0
    for c in h:
        if c.suit == SPADES:
            n = n + 1
    return n


def downward(h):
    n = 20
    for c in tuple(h):
        n = 1 + n - 2 if c.rank == ACE else n
        n -= c.suit == HEARTS
    return n


def over_a_stored_copy(h):
    cards = list(h.where(RED))
    n = 0
    for c in cards:
        n += c.rank == KING
    return n, len(cards)


def over_stored_values(h):
    suits = [c.suit for c in sorted(h)]
    seen = set()
    for suit in suits:
        seen.add(suit)
    return len(seen)


def doubling(h):
    cards = list(h)
    n = 0
    for c in cards:
        n = 2 * n + (c.suit == SPADES)
    return n


def from_the_other_side(h):
    n = 0
    for c in h:
        n = (c.suit == SPADES) - n
    return n


def with_a_changed_copy(h):
    cards = list(h)
    cards.pop()
    n = 0
    for c in cards:
        n += c.suit == SPADES
    return n


def with_a_later_value(h):
    cards, wanted = list(h), SPADES
    copy = list(h)
    wanted = HEARTS if cards else wanted
    n = 0
    for c in copy:
        n += c.suit == wanted
    return n


def through_an_iterator(h):
    pairs = starmap(lambda a, b: a, chain.from_iterable(map(lambda cards: combinations(cards, 2), [h])))  # noqa: C417
    firsts = list(pairs)
    return sum(c.suit == SPADES for c in firsts)


COUNTED = [by_assignment, downward, over_a_stored_copy, over_stored_values]
OTHERS = [doubling, from_the_other_side, with_a_changed_copy, with_a_later_value, through_an_iterator]


@pytest.mark.parametrize("function", COUNTED + OTHERS)
def test_against_a_loop(function):
    expected = Counter(function(Hand(cards)) for cards in combinations(SMALL, 5))
    assert hands(5, SMALL).group_by(function).count() == expected


@pytest.mark.parametrize("function", COUNTED)
def test_at_thirteen_cards(function):
    assert sum(hands(13).group_by(function).count().values()) == 635_013_559_600


def test_a_refusal_quotes_the_line_that_forced_the_scan():
    def scored(h):
        n = 0
        for c in list(h):
            if c.suit == SPADES:
                n = 2 * n + 1
        return n > 3

    with pytest.raises(TooLargeError, match=r"\(line \d+: `n = 2 \* n \+ 1`\)"):
        hands(13).count(scored)
