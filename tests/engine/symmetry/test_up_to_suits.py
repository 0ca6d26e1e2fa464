"""Classes under a renaming of suits, against a brute force that tries every renaming."""

from collections import Counter
from itertools import combinations, permutations
from math import comb

import pytest
from hypothesis import assume, given

from handquery import *
from handquery.engine.scan import workers
from tests.support.brute import games

SMALL = Deck.standard(ranks=[QUEEN, KING, ACE])


def neighbours(h):
    return sum(a.suit == b.suit and abs(a.rank - b.rank) == 1 for a, b in combinations(h, 2))


def classes_of(game):
    """From what each deal looks like to all that its class looks like."""

    def renamed(names, to):
        return tuple(sorted(name if name == "Joker" else name[0] + to[name[1]] for name in names))

    fixed = [[c[0] for c in part] for part in (game.cards, *game.parts.values()) if not isinstance(part, int)]
    every = [dict(zip("cdhs", each, strict=True)) for each in permutations("cdhs")]
    allowed = [to for to in every if all(renamed(part, to) == tuple(sorted(part)) for part in fixed)]
    looks = set(map(game.names, game.deals()))
    return {look: frozenset(tuple(renamed(part, to) for part in look) for to in allowed) for look in looks}


@given(games())
def test_each_class_has_one_member_and_the_weight_of_all(game):
    class_of, q = classes_of(game), game.query().up_to_suits()
    expected = Counter(class_of[game.names(deal)] for deal in game.deals())
    assume(expected)
    table = q.group_by(lambda item: item).count()
    assert len(table) == len(expected) and {class_of[game.names(item)]: n for item, n in table.items()} == expected
    assert Counter(q) == table and Counter(q.distinct()) == dict.fromkeys(table, 1)
    assert set(q.sample(5, seed=1)) <= table.keys()


@pytest.mark.parametrize("size, classes", [(2, 169), (3, 1_755), (5, 134_459), (7, 6_009_159)])
def test_published_numbers_of_classes(size, classes):
    assert hands(size).up_to_suits().distinct().count() == classes


def test_a_function_is_called_once_for_each_class_beyond_the_check():
    shown = []
    table = hands(3).up_to_suits().group_by(lambda h: shown.append(h) or neighbours(h)).count()
    assert table == Counter(map(neighbours, combinations(STANDARD, 3))) and 1_755 < len(shown) < 1_755 + 1_500


def test_it_holds_wherever_it_stands():
    q = hands(4, SMALL).given(lambda h: neighbours(h) > 0).where(has(ACE))
    expected = [hand for hand in combinations(SMALL, 4) if neighbours(hand) and hand[0].rank == ACE]
    assert q.up_to_suits().count() == len(q.up_to_suits().to_list()) == len(expected)
    assert q.up_to_suits().probability() == q.probability()
    assert Counter(q.select(neighbours).up_to_suits()) == Counter(map(neighbours, expected))
    assert list(q.up_to_suits().order_by(neighbours).select(neighbours)) == sorted(map(neighbours, expected))
    assert q.distinct().up_to_suits().count() == q.up_to_suits().distinct().count() < len(expected)


def test_rare_conditions_are_counted_before_classes_are_made():
    q = hands(13).up_to_suits().where(most("suit") >= 12)
    assert q.count(lambda h: neighbours(h) >= 11) == 4 * (1 + 2 * 39)
    assert q.distinct().count() == 1 + 13 * 13


def test_a_function_is_still_probed_where_the_classes_are_too_many():
    assert hands(13).up_to_suits().count(lambda h: h.count(ACE) == 4) == comb(48, 9)


def test_tags_keep_suits_apart():
    deck = Deck(list(SMALL), tags={"wild": ["As"]})
    assert hands(1, deck).up_to_suits().distinct().count() == 6


@pytest.mark.parametrize(
    "condition",
    [
        poker.category == poker.FLUSH,
        any_of(count(suit) == 3 for suit in SUITS),
        when(count(SPADES) >= 3, True, count(HEARTS) >= 3, True, (count(DIAMONDS) >= 3) | (count(CLUBS) >= 3)),
        any_of(feature(lambda h: len(str(h)) > 7).within(suit) for suit in SUITS),
    ],
)
def test_a_symmetric_expression_may_name_suits(condition):
    assert hands(5).up_to_suits().count(condition) == hands(5).count(condition)


@pytest.mark.parametrize(
    "ask, message",
    [
        (lambda: hands(5).up_to_suits().count(has("As Ks Qs Js Ts")), "tells suits apart.*Ks Qs|Kh Qh"),
        (lambda: hands(5).up_to_suits().group_by(count(RED)).count(), "tells suits apart"),
        (lambda: hands(5).up_to_suits().select(count(RED)).first(), "tells suits apart"),
        (lambda: hands(5).up_to_suits().where(has("As")).estimate(10), "tells suits apart"),
        (lambda: hands(5).up_to_suits().where(has("As")).sample(), "tells suits apart"),
        (lambda: shuffles(4).up_to_suits().mean(streak(RED)), "tells suits apart"),
        (lambda: hands(5).up_to_suits().count(feature(neighbours).within(CLUBS) > 3), "may tell them apart"),
        (lambda: hands(5).up_to_suits().count(lambda h: "h" in str(h)), "for Hand.*but .* for Hand"),
        (lambda: hands(2, Deck({"land": 5})).up_to_suits(), "no suits"),
        (lambda: hands(until(has(ACE))).up_to_suits(), "fixed sizes"),
        (lambda: query(["As"]).up_to_suits(), "fixed sizes"),
    ],
)
def test_what_it_cannot_vouch_for_is_an_error(ask, message):
    with pytest.raises(QueryError, match=message):
        ask()


def test_max_scan_counts_classes():
    assert hands(3).up_to_suits().options(max_scan=1_755).count(neighbours) > 0
    with pytest.raises(TooLargeError, match="1,755 classes"):
        hands(3).up_to_suits().options(max_scan=1_754).count(neighbours)
    with pytest.raises(TooLargeError):
        bridge.deals().up_to_suits().count(lambda d: neighbours(d.north) > neighbours(d.south) + neighbours(d.east))


@pytest.mark.parametrize("function, is_offered", [(neighbours, True), (lambda h: "h" in str(h), False)])
def test_a_refusal_offers_it_only_where_it_would_help(function, is_offered):
    with pytest.raises(TooLargeError) as refused:
        hands(5).options(max_scan=200_000).count(function)
    assert ("up_to_suits" in str(refused.value)) == is_offered


def test_a_slow_scan_offers_it(monkeypatch):
    monkeypatch.setattr(workers, "_SLOW", 0)
    with pytest.warns(UserWarning, match="up_to_suits.*16,432 classes"):
        hands(4).count(lambda h: len(str(h)) == 0)


def test_workers_give_the_same_table():
    q = hands(3).up_to_suits()
    assert q.options(workers=2).group_by(neighbours).count() == q.group_by(neighbours).count()


@pytest.mark.parametrize("size", [5, 7, 13])
@pytest.mark.parametrize("suit", SUITS)
def test_a_function_that_names_a_suit_only_in_rare_hands_is_an_error(suit, size):
    royal = Hand([Card(rank, suit) for rank in RANKS[-5:]])
    for question in lambda h: h.count(suit) == size, lambda h: set(royal) <= set(h):
        with pytest.raises(QueryError, match="tells suits apart"):
            hands(size).up_to_suits().count(question)


def test_values_of_melds_that_tell_suits_apart_are_an_error():
    with pytest.raises(QueryError, match="suits"):
        hands(2).up_to_suits().mean(unmatched((count() == 2) & (most("rank") == 2), values={SPADES: 1}))


def test_an_order_word_within_one_suit_is_an_error():
    with pytest.raises(QueryError, match="suits"):
        shuffles(2).up_to_suits().count(windows(1, count()).within(SPADES) == 1)


@pytest.mark.parametrize(
    "ask",
    [
        lambda q: q.count(lambda h: "Js" in h and "5h" in h),
        lambda q: q.count(lambda h: h.count(ACE) == 3 and "As" in h),
        lambda q: q.count(lambda h: all(name in str(h) for name in ("Js", "5h", "9d"))),
        lambda q: q.count(lambda h: {(JACK, SPADES), (FIVE, HEARTS)} <= {(c.rank, c.suit) for c in h}),
        lambda q: q.skip(1).count(has("As Ks Qs")),
        lambda q: q.take(9).group_by(count(SPADES)).count(),
        lambda q: q.select_many(lambda h: h).count(lambda c: c.suit == SPADES),
    ],
)
def test_a_suit_that_is_named_anywhere_is_refused(ask):
    with pytest.raises(QueryError, match="suits"):
        ask(hands(5).up_to_suits())


def test_ranks_may_be_asked_of_the_members_cards():
    assert hands(2).up_to_suits().select_many(lambda h: h).count(lambda c: c.rank == ACE) == 4 * 51
