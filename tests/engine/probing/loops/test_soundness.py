"""Whatever a function does with its loops, counting it by classes gives what calling it on every hand gives."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from handquery import *
from handquery.engine.probing.prober import Prober
from handquery.errors import Slip
from handquery.functions import syntax
from tests.support.programs import PRELUDE, source, with_source
from tests.support.seeds import FIRST_SEED, LONG_RUN, mostly_slow

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::SyntaxWarning")

DECKS = [
    Deck(Hand("As Ah Ad Ac Ks Kh Kd Kc Qs Qh Qd")),
    Deck(Hand("As As Ah Ad Kh Kh Kc Qs Qd 2s 2h", STANDARD * 2)),
    Deck(Hand("As Ah Ac Ks Kd Qh Qc 2s 2d joker joker", Deck.standard(jokers=2))),
]
BATCH = 25


@pytest.fixture(autouse=True)
def no_safety_net(monkeypatch):
    """On so small a deck, the spot checks would catch a wrong reading and scan, which would hide it."""
    monkeypatch.setattr(Prober, "check", lambda *_: None)


def every_hand(deck, size):
    return [Hand(cards, deck) for cards in combinations(deck, size)]


def check(seed):
    text, deck = source(seed), DECKS[seed % 3]
    function = with_source(text)
    if seed % 5:
        groups, expected = hands(4, deck).group_by(function), Counter(map(function, every_hand(deck, 4)))
    else:
        key = with_source(f"{text}\nkey = lambda d: function(d.a + d.b)", "key")
        groups = deal(deck, a="Ah", b=3).group_by(key)
        expected = Counter(function(Hand([*rest, "Ah"], deck)) for rest in combinations(deck.without("Ah"), 3))
    if "(1 in " in text:  # which is a slip if those are ranks
        with suppress(Slip):
            assert dict(groups.count()) == expected
        return False
    assert dict(groups.count()) == expected, f"seed {seed}: {text.removeprefix(PRELUDE)}"
    return "A scan" not in groups.explain()


@pytest.mark.parametrize(
    "body",
    [
        "v = [ONES[c.suit] for c in h]; return max(v.count(x) for x in v)",
        "v = [c.suit for c in h]; w = set(v); w.discard(SPADES); return sum(v.count(x) for x in w)",
        "return type(sum(THIRDS[c.suit] for c in h)).__name__",
        "s = SPADES; g = (c.suit == s for c in h); s = HEARTS; return any(g)",
        "g = (c.suit for c in h); return HEARTS in g and SPADES in g",
        "return tuple([x for x, _ in Counter(map(str, Counter(c.suit for c in h))).most_common()])",
        "return tuple({COLLIDING[c.suit] for c in h})",
        "return repr(sum(w * value(c) * is_red(c) for w in (0.1, 1) for c in h))",
        "return len({c.suit for p in (h.where(ACE), h.where(KING)) for c in p})",
        "return sum(c.suit == SPADES for c in islice(chain(h), 2))",
        "return [head(each) for each in map(suits_of, [h])][0]",
        "return [[r, n] for r, n in Counter(c.rank for c in h).most_common()][0][0]",
        "return [{'rank': r} for r, n in Counter(c.rank for c in h).most_common()][0]['rank']",
        "v = [c.suit for c in h]; w = same_as(v); w.sort(); return [s in (HEARTS, DIAMONDS) for s in v][1]",
        "return tuple(Counter(list(Counter(c.suit for c in h))))",
        "return str(max(PLACES[c.suit] for c in h))",
        "f = lambda: 0; f.trump = HEARTS if h.count(ACE) == 1 else CLUBS; return sum(c.suit == f.trump for c in h)",
        """
    a = Counter(); b = a if h.count(ACE) == 1 else Counter()
    for c in h:
        a[c.suit] += 1
        b[c.rank] += 1
    return tuple(map(str, a))""",
        """
    for c in [Card("2c")]: later = (c.suit for _ in range(1))
    n = 0
    for c in h: n += 1
    return next(later)""",
        """
    try: return Card("Ks") in [c if c.suit == SPADES else "x" for c in h]
    except TypeError: return None""",
    ],
)
def test_a_trap(body):
    places = "from decimal import Decimal\nPLACES = dict(zip(SUITS, map(Decimal, ['1', '1.0', '1.00', '0'])))"
    function = with_source(f"{PRELUDE}\n{places}\ndef function(h): {body}")
    assert hands(4, DECKS[0]).group_by(function).count() == Counter(map(function, every_hand(DECKS[0], 4)))


@pytest.mark.parametrize("batch", mostly_slow(range((LONG_RUN or 100) // BATCH), 1))
def test_random_functions(batch):
    counted = [check(FIRST_SEED + batch * BATCH + i) for i in range(BATCH)]
    assert any(counted)


def points_by_a_helper(hand):
    points = 0

    def worth(card):
        return (11 if points + 11 <= 21 else 1) if card.rank == ACE else min(int(card.rank), 10)

    for card in sorted(hand, reverse=True):
        points += worth(card)
    return points


def wait_for_17(cards):
    """By trying every order."""
    waits = [
        next(n for n in range(len(pile) + 1) if points_by_a_helper(sorted(pile[:n], reverse=True)) >= 17)
        for pile in permutations(cards)
    ]
    return Fraction(sum(waits), len(waits))


@pytest.mark.parametrize("guard", ["reading the source", "random hands"])
def test_a_helper_that_reads_the_running_total(guard, monkeypatch):
    if guard == "random hands":
        monkeypatch.undo()
        monkeypatch.setattr(syntax.Syntax, "is_assigned_once", lambda *_: True)
    deck = Deck.standard(ranks=[TWO, NINE, ACE]).only(SPADES) * 2
    assert hands(until(lambda h: points_by_a_helper(h) >= 17), deck).mean(count()) == wait_for_17(list(deck))


def test_a_helper_whose_variable_changes_between_two_uses():
    def three_aces_and_a_high_card(hand):
        limit = TEN

        def is_high(rank):
            return rank >= limit

        ranks = [card.rank for card in hand]
        if sum(map(is_high, ranks)) < 4:
            return False
        limit = ACE
        return sum(map(is_high, ranks)) == 3

    assert hands(4).count(three_aces_and_a_high_card) == 4 * 16


def test_ties_in_a_counter_over_several_parts():
    def spades_then_hearts(parts):
        counts = Counter(card.suit for part in parts for card in part)
        return [suit for suit, times in counts.most_common() if times >= 3] == [SPADES, HEARTS]

    deck = Deck.standard(ranks=[ACE, KING, QUEEN]).without(CLUBS)
    cards = list(deck)
    expected = sum(
        spades_then_hearts([a, b, c])
        for a in combinations(cards, 2)
        for b in combinations([card for card in cards if card not in a], 2)
        for c in combinations([card for card in cards if card not in a + b], 2)
    )
    assert deal(deck, a=2, b=2, c=2).count(lambda d: spades_then_hearts((d.a, d.b, d.c))) == expected == 54


def test_counters_of_counters():
    def commonest(ranks):
        sizes = [times for _, times in Counter(ranks).items()]
        shape = [groups for _, groups in Counter(sizes).items()]
        return Counter(shape).most_common(1)[0][1]

    # Two sizes of group are equally frequent only in a full house and in four of a kind.
    assert hands(5).count(lambda h: commonest(h.ranks) == 2) == 13 * 4 * 12 * 6 + 13 * 48


def test_one_list_goes_to_two_closures_of_one_helper():
    def quads_of(wanted):
        return lambda ranks: any(ranks.count(r) == 4 and r in wanted for r in set(ranks))

    any_quads, four_aces = quads_of(RANKS), quads_of([ACE])

    def pays(hand):
        ranks = [card.rank for card in hand]
        return 160 if four_aces(ranks) else 50 if any_quads(ranks) else 0

    assert dict(hands(5).group_by(pays).count()) == {0: 2_598_960 - 13 * 48, 50: 12 * 48, 160: 48}
