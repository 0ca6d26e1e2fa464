"""Which functions are counted without a scan, and at what size. Each is checked against an expression or a formula."""

import importlib
import random
from collections import Counter, namedtuple
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import pytest

from handquery import *
from handquery.engine.diagrams import by_sizes
from tests.support.methods import rows_of, use_only

POINTS = {ACE: 4, KING: 3, QUEEN: 2, JACK: 1}
THIRTEEN = hands(13).options(max_scan=20_000)  # which also limits the classes
EVERY_SUIT = sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, 13) for k in range(4))


def points(card):
    return POINTS.get(card.rank, 0)


def suits_in(hand):
    return [card.suit for card in hand]


def variety(values):
    return len(set(values))


def by_statement(hand):
    total = 0
    for card in hand:
        if card.rank < JACK:
            continue
        total += points(card)
    return total


def lengths_by_statement(hand):
    lengths = {}
    for card in hand:
        lengths[card.suit] = lengths.get(card.suit, 0) + 1
    return max(lengths.values())


def found_by_statement(hand):
    for card in hand:  # noqa: SIM110
        if card.rank == ACE:
            return True
    return False


def by_count(hand):
    ranks = [card.rank for card in hand]
    return max(ranks.count(rank) for rank in set(ranks))


def sorted_in_place(hand):
    lengths = list(Counter(card.suit for card in hand).values())
    lengths.sort()
    return lengths[-1]


def kept_generator(hand):
    aces = (card.rank == ACE for card in hand)
    return sum(aces)


def with_a_local_table(hand):
    worth = {ACE: 2, KING: 1}
    return sum(worth.get(card.rank, 0) for card in hand)


@pytest.mark.parametrize(
    ("function", "expression"),
    [
        (lambda h: len({c.suit for c in h}), distinct("suit")),
        (lambda h: sum(c.rank == FOUR for c in h), count(FOUR)),
        (lambda h: len([c for c in h if c in RED]), count(RED)),
        (lambda h: sum(map(points, h)), bridge.hcp),
        (lambda h: sum(POINTS.get(rank, 0) for rank in h.ranks), bridge.hcp),
        (lambda h: all(c.rank < TEN for c in h), highest() < TEN),
        (lambda h: min(c.rank for c in h), lowest()),
        (lambda h: h.ranks[0], highest()),
        (lambda h: h.ranks.count(ACE), count(ACE)),
        (lambda h: max((c.rank for c in h.where(SPADES)), default=None), highest().within(SPADES)),
        (lambda h: max(Counter(c.rank for c in h).values()), most("rank")),
        (lambda h: Counter(h.ranks).most_common(1)[0][1], most("rank")),
        (lambda h: sum(n == 2 for _, n in Counter(h.ranks).items()), pattern("rank").map(lambda p: p.count(2))),
        (lambda h: variety(suits_in(h)), distinct("suit")),
        (lambda h: sum(c.suit == s for s in (HEARTS, DIAMONDS) for c in h), count(RED)),
        (by_statement, bridge.hcp),
        (lengths_by_statement, most("suit")),
        (found_by_statement, has(ACE)),
        (by_count, most("rank")),
        (sorted_in_place, most("suit")),
        (kept_generator, count(ACE)),
        (with_a_local_table, bridge.controls),
    ],
    ids=lambda each: getattr(each, "__name__", None) or repr(each),
)
def test_a_loop_whose_order_cannot_matter_is_counted_at_any_size(function, expression):
    assert THIRTEEN.group_by(function).count() == THIRTEEN.group_by(expression).count()


def test_ranks_and_suits_together():
    assert hands(7).options(max_scan=100).count(lambda h: len(set(h.ranks)) == 7 == len(set(h.suits)) + 3) == (
        comb(13, 7) * (4**7 - 4 * 3**7 + 6 * 2**7 - 4)
    )


def test_the_parts_of_a_deal():
    q, three_aces = deal(north=13, south=13), 4 * comb(48, 23) * comb(26, 13)
    assert q.count(lambda d: sum(c.rank == ACE for c in d.north + d.south) == 3) == three_aces
    assert q.count(lambda d: sum(c.rank == ACE for hand in (d.north, d.south) for c in hand) == 3) == three_aces


def test_what_select_gives_is_followed_into_the_next_function():
    let = THIRTEEN.select(lambda h: [c.suit for c in h])
    assert let.where(lambda suits: all(suit in suits for suit in SUITS)).count() == EVERY_SUIT
    assert let.group_by(variety, len).count()[4, 13] == EVERY_SUIT and not let.all(lambda suits: SPADES in suits)
    assert let.select(lambda suits: set(suits)).count(lambda suits: len(suits) == 1) == 4


def test_a_selected_value_may_still_become_a_list():
    assert THIRTEEN.select(lambda h: h.count(ACE)).select(lambda n: [n]).max() == [4]


def test_a_function_that_passes_cards_on_but_reads_one_attribute():
    five = hands(5).options(max_scan=7_000)
    assert (
        five.count(lambda h: any(a.rank == b.rank for a, b in combinations(h, 2))) == comb(52, 5) - comb(13, 5) * 4**5
    )
    assert five.count(lambda h: all(c.suit == sorted(h)[0].suit for c in h)) == 4 * comb(13, 5)


def test_the_first_hand_does_not_wait_for_millions_of_classes():
    calls = []
    q = hands(13).where(lambda h: calls.append(1) or max(h, key=lambda c: c.rank).rank == ACE)
    assert q.first().count(ACE) == 4 and q.take(2).count() == 2 and q.any() and len(calls) < 1_000


@pytest.mark.parametrize("parts", [{"a": 7}, {"a": 3, "known": "Elf", "b": 2}])
def test_look_alike_hands_are_shown_once(parts):
    q = deal(Deck({"Elf": 4, "Bear": 4, "Forest": 24}, size=60), **parts).where(has("Bear").of("a"))
    elves = lambda d: str(d.a).count("Elf")
    expected = q.group_by(count("Elf").of("a")).count()
    assert q.options(max_scan=300).group_by(elves).count() == expected
    assert q.options(max_scan=300).count(lambda d: elves(d) == 2) == expected[2]


def test_a_function_that_uses_random_is_shown_every_hand():
    with pytest.raises(QueryError, match="random numbers"):
        hands(2).count(lambda h: h == Hand("3c 2c") and random.random() < 2)


def test_a_refusal_quotes_the_line_that_forces_the_scan():
    with pytest.raises(TooLargeError, match=r"line \d+: `.*max\(h\)\.name.*max\(c\.rank for c in h\)"):
        hands(13).count(lambda h: max(h).name == "As")


def test_without_source_the_answer_is_the_same_and_explain_says_why():
    q = hands(4).where(eval("lambda h: len({c.suit for c in h}) == 4"))
    assert q.count() == 13**4 and "no source" in q.explain()


def test_source_that_was_edited_is_not_believed(tmp_path, monkeypatch):
    (path := tmp_path / "edited.py").write_text("def f(h):\n    return sum(c.rank == 14 for c in h)\n")
    monkeypatch.syspath_prepend(tmp_path)
    function = importlib.import_module("edited").f
    path.write_text("def f(h):\n    return sum(c.rank >= 10 for c in h)\n")
    assert hands(2).options(max_scan=2000).count(lambda h: function(h) == 2) == comb(4, 2)


def test_the_second_lowest_rank_is_more_than_the_lowest():
    aces_and_kings = comb(8, 4) - 1  # less four aces
    expected = 44 * aces_and_kings + comb(8, 5) - 4  # with one lower card; and with none, less four aces and a king
    assert hands(5).count(lambda h: sorted(c.rank for c in h)[1] == KING) == expected


def by_first_card(hand):
    first = hand[0]
    return all(card.suit == first.suit for card in hand)


def by_first_suit(hand):
    for card in hand:  # noqa: SIM110
        if card.suit != hand[0].suit:
            return False
    return True


@pytest.mark.parametrize("function", [lambda h: all(c.suit == h[0].suit for c in h), by_first_card, by_first_suit])
def test_each_suit_against_the_first_cards(function):
    assert hands(11).options(max_scan=1000).count(function) == 4 * comb(13, 11)


class Typed(NamedTuple):
    rank: int
    suit: object


@dataclass
class Loose:
    rank: int
    suit: object


@dataclass(frozen=True, slots=True)
class Frozen:
    rank: int
    suit: object = None

    def is_high(self):
        return self.rank > TEN


@pytest.mark.parametrize("record", [namedtuple("Plain", "rank suit"), Typed, Loose, Frozen])
def test_cards_copied_into_records(record):
    def suits(hand):
        cards = [record(card.rank, card.suit) for card in hand]
        return len({card.suit for card in cards})

    assert THIRTEEN.group_by(suits).count()[4] == EVERY_SUIT


def test_a_list_comprehension_with_two_clauses():
    red = THIRTEEN.group_by(lambda h: len([c for s in (HEARTS, DIAMONDS) for c in h if c.suit == s])).count()
    assert red == {n: comb(26, n) * comb(26, 13 - n) for n in range(14)}


def test_a_series_in_reach_does_not_force_a_scan():
    worth = pytest.importorskip("pandas").Series({rank: POINTS.get(rank, 0) for rank in RANKS})
    assert hands(3).options(max_scan=500).count(lambda h: sum(worth[c.rank] for c in h) == 11) == 6 * 4


@pytest.mark.slow
def test_a_rule_as_a_function_goes_as_far_as_its_expression(monkeypatch):
    use_only(monkeypatch, *rows_of(by_sizes.count))
    pips = total(lambda c: int(c.rank))
    by_function = deal(
        up="As", more=until(lambda d: sum(c.rank for c in d.up + d.more) >= 26), last=lambda d: d.more.count(ACE)
    )
    by_expression = deal(up="As", more=until(pips >= 26), last=count(ACE).of("more"))
    assert by_function.group_by(count()).probability() == by_expression.group_by(count()).probability()
