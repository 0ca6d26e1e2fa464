"""Blackjack on small shoes, against a recursion that deals the hole card first and keeps it face down."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest

from handquery import *

CARDS = "As Ah 2s 3h 5s 5h 6d 8s 8h 8d 9c Ts Jh Qd Kc Ks"
SHOE = Deck(Hand(CARDS))
VALUE = {letter: min(value, 10) for value, letter in enumerate("A23456789TJQK", 1)}


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def without(cards, *gone):
    return tuple(sorted((Counter(cards) - Counter(gone)).elements()))


def mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


class Table:
    def __init__(self, up, hits_soft_17=False, peeks=True, splits=True, double_after_split=True, **others):
        self.up, self.hits_soft_17, self.peeks, self.splits = up, hits_soft_17, peeks, splits
        self.double_after_split, self.others = double_after_split, others
        self.dealer, self.best = cache(self.dealer), cache(self.best)

    def holes(self, left):
        return [hole for hole in left if not (self.peeks and {hole, self.up} == {1, 10})]

    def next_cards(self, left):
        """As a player expects them who has not seen the hole card."""
        return [card for hole in self.holes(left) for card in without(left, hole)]

    def dealer(self, mine, cards, left):
        theirs = total(cards)
        if theirs < 17 or (theirs == 17 != sum(cards) and self.hits_soft_17):
            return mean(self.dealer(mine, tuple(sorted((*cards, card))), without(left, card)) for card in left)
        return -1 if (theirs, len(cards)) == (21, 2) else 1 if theirs > 21 else (mine > theirs) - (mine < theirs)

    def stand(self, hand, left):
        if total(hand) > 21:
            return -1
        return mean(self.dealer(total(hand), (self.up, hole), without(left, hole)) for hole in self.holes(left))

    def after_a_card(self, then, hand, left):
        cards = Counter(self.next_cards(left))
        worths = (n * then(tuple(sorted((*hand, card))), without(left, card)) for card, n in cards.items())
        return Fraction(sum(worths), cards.total())

    def best(self, hand, left):
        return -1 if total(hand) > 21 else max(self.options(hand, left, may_double=False).values())

    def options(self, hand, left, may_double):
        found = {"stand": self.stand(hand, left), "hit": self.after_a_card(self.best, hand, left)}
        return found | ({"double": 2 * self.after_a_card(self.stand, hand, left)} if may_double else {})

    def half(self, hand, left):
        return max(self.options(hand, left, self.double_after_split).values())

    def choices(self, hand, left):
        theirs = mean({hole, self.up} == {1, 10} for hole in self.holes(left))
        if sorted(hand) == [1, 10]:
            return {"stand": self.others.get("pays", Fraction(3, 2)) * (1 - theirs)}
        found = self.options(hand, left, may_double=len(hand) == 2)
        if hand == (hand[0],) * 2 and self.splits:
            found["split"] = 2 * self.after_a_card(self.stand if hand[0] == 1 else self.half, hand[:1], left)
        if len(hand) == 2 and self.others.get("surrender"):
            found["surrender"] = -theirs - (1 - theirs) / 2
        return found

    def worth(self, hand, left):
        goes_on = Fraction(len(self.holes(left)), len(left))
        return goes_on * max(self.choices(hand, left).values()) - (1 - goes_on) * (sorted(hand) != [1, 10])


def values(text):
    return tuple(VALUE[card[0]] for card in text.split())


RULES = [
    {},
    {"peeks": False, "pays": Fraction(6, 5), "surrender": True},
    {"hits_soft_17": True, "double_after_split": False, "surrender": True, "pays": 2},
]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("hand", "up"),
    [("8s 8h", "Ts"), ("As Ah", "Kc"), ("5s 5h", "As"), ("Ks As", "Ah"), ("2s 3h As", "6d"), ("Ts 5s 6d", "Ah")],
)
def test_choices(rules, hand, up):
    expected = Table(*values(up), **rules).choices(values(hand), without(values(CARDS), *values(f"{hand} {up}")))
    found = blackjack.Game(SHOE, **rules).choices(hand, up)
    assert found == expected and list(found.values()) == sorted(expected.values(), reverse=True)


@pytest.mark.parametrize(("rules", "workers"), [({"splits": False}, 2), (RULES[1], 1)])
def test_the_mean_and_the_chart(rules, workers, monkeypatch):
    text = "As Ah 5s 6d 8s 8h 8d Ts Jh Qd Kc Ks"
    cards, game = values(text), blackjack.Game(Deck(Hand(text)), **rules)
    tables = {up: Table(up, **rules) for up in cards}
    worth = cache(lambda up, *hand: tables[up].worth(hand, without(cards, up, *hand)))
    assert game.mean(workers=workers) == mean(worth(*dealt) for dealt in permutations(cards, 3))

    monkeypatch.setattr("handquery.blackjack.game.Round", None)  # so nothing can be solved again
    for (hand, up), action in game.chart().items():
        held = values(" ".join(hand))
        expected = tables[VALUE[up]].choices(held, without(cards, VALUE[up], *held))
        assert game.choices(hand, up) == expected and expected[action] == max(expected.values())


def test_the_published_worth_of_sixteen_against_a_ten():
    worths = blackjack.Game(6).choices("T6", "10")
    assert [f"{worths[action]:.4f}" for action in ("hit", "stand")] == ["-0.5347", "-0.5410"]


def test_the_chart_is_the_usual_grid():
    chart = blackjack.Game(STANDARD.only(NINE | TEN | FACE | SEVEN)).chart()
    assert repr(chart).splitlines()[0].split() == ["7", "9", "T"]
    assert ["hard", "19", "S", "S", "S"] in map(str.split, repr(chart).splitlines())
    assert chart._repr_html_().count("<td") == len(chart) == len(chart.to_csv().splitlines()) - 1 == 6 * 3
    assert len(chart.plot().patches) == len(chart) and "| T9 | 9 | stand |" in chart.to_markdown()


def test_words():
    assert hands(2).count(blackjack.points == 21) == 4 * 16 and hands(2).count(blackjack.soft) == 4 * 48 + 6
    assert hands(2, Deck.standard(jokers=1)).where(~has(JOKER)).count(blackjack.points == 21) == 4 * 16


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: blackjack.Game(0), "from 1 to"),
        (lambda: blackjack.Game(True), "number of decks"),
        (lambda: blackjack.Game(Deck.standard(jokers=1)), "no points"),
        (lambda: hands(2, Deck.standard(jokers=1)).mean(blackjack.points), "no points"),
        (lambda: blackjack.Game(STANDARD.only(TWO | THREE | FOUR)), "could run out"),
        (lambda: blackjack.Game(STANDARD.only(FIVE | SIX)), "splits=False"),
        (lambda: blackjack.Game(pays="3:2"), "pays is a number"),
        (lambda: blackjack.Game(pays=-1), "above 0"),
        (lambda: blackjack.Game(surrender="early"), "True or False"),
        (lambda: blackjack.Game(1).choices("Ks Qs 5d", "Td"), "bust"),
        (lambda: blackjack.Game(1).choices("Ks 5d", "Ks"), "K"),
        (lambda: blackjack.Game(1).choices("2222", "2"), "too few"),
        (lambda: blackjack.Game(1).choices("Ks", "5d"), "two cards or more"),
        (lambda: blackjack.Game(Deck(Hand("As Ts Th Td Tc Js Jh Jd"))).choices("TT", "A"), "never gets to act"),
    ],
)
def test_a_slip(slip, message):
    with pytest.raises(HandQueryError, match=message):
        slip()


def test_progress_counts_the_upcards(monkeypatch):
    bars = []
    monkeypatch.setattr("handquery.blackjack.game.Game._spots", lambda *_: {})
    monkeypatch.setattr("handquery.engine.limits.progress.advance", bars.append)
    blackjack.Game(1).mean()
    assert bars == [1] * 10
