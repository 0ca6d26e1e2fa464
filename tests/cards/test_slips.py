"""A comparison that no card of the deck can meet is an error, and its right spelling is answered."""

from collections import Counter
from functools import cache
from math import comb
from types import SimpleNamespace

import pytest

from handquery import *

DECK = Deck({"Forest": 5, "Bolt": 3, "Bear": 2}, tags={"land": "Forest"})
POKEMON = Deck.parse("Pokémon: 10\n2 Sparkit ABC 25\n1 Sparkit DEF 27\n4 Puddle ABC 3\n3 Potion ABC 90")
PITCH = Deck.parse("2 Low Jab (red)\n1 Low Jab (blue)\n7 Kick (red)")
SHORT = STANDARD.only(lambda c: c.rank >= TEN)
WANTED, POINTS, COURT = {"Sparkit"}, {"A": 4, "K": 3}, {"J", "Q"}


HOUSE = SimpleNamespace(trumps={"hearts"})


@cache
def cached_court(card):
    return card.rank in COURT


@cache
def cached_heart(card):
    return card.suit is HEARTS and card.rank > 0


def is_forest(card):
    return card.name == "forest"


def forgets_to_return(hand):
    hand.count(ACE) > 0  # noqa: B015


MISTAKES = [
    (DECK, lambda h: any(c.name == "forest" for c in h), "Did you mean .Forest"),
    (DECK, lambda h: any(c.name in {"Forrest", "Bolt"} for c in h), "Did you mean .Forest"),
    (DECK, lambda h: any("forest" == c.name for c in h), "Did you mean .Forest"),
    (DECK, lambda h: any(map(is_forest, h)), "Did you mean .Forest"),
    (DECK, lambda h: any("Lands" in c.tags for c in h), "Did you mean .land"),
    (DECK, count(lambda c: c.name == "forest") > 0, "Did you mean .Forest"),
    (DECK, total(lambda c: {"bolt": 1, "Bear": 2}.get(c.name, 0)) > 0, "Did you mean .Bolt"),
    (STANDARD, lambda h: any(c.name == "10h" for c in h), "Did you mean .Th"),
    (POKEMON, lambda h: any(c.name == "Sparkit" for c in h), "CardSet..Sparkit"),
    (POKEMON, lambda h: any(c.name in WANTED for c in h), "CardSet..Sparkit"),
    (POKEMON, lambda h: Counter(c.name for c in h)["Sparkit"] > 0, "CardSet..Sparkit"),
    (PITCH, lambda h: "Low Jab" in [c.name for c in h], "CardSet..Low Jab"),
    (PITCH, lambda h: any(c.name == "Kick (red)" for c in h), "CardSet..Kick"),
    (STANDARD, lambda h: any(c.rank == 1 for c in h), "an ace is 14"),
    (STANDARD, count(lambda c: c.rank in (1, 11, 12, 13)) > 0, "an ace is 14"),
    (STANDARD, lambda h: sum(POINTS.get(c.rank, 0) for c in h) > 3, "without quotes"),
    (STANDARD, lambda h: sum({"hearts": 1, "spades": 2}.get(c.suit, 0) for c in h) > 1, "without quotes"),
    (STANDARD, lambda h: any(c.rank in COURT for c in h), "without quotes"),
    (STANDARD, lambda h: h.ranks == [ACE, KING], "are tuples"),
    (STANDARD, lambda h: h.ranks == [14, 13, 12], "are tuples"),
    (STANDARD, lambda h: any(c.name == "ace" for c in h), "has the name .ace"),
    (DECK, lambda h: any("forest" in c.name for c in h), "Letter case"),
    (DECK, lambda h: any(c.tags & {"Land"} for c in h), "Did you mean .land"),
    (STANDARD, lambda h: any(c.rank in set("JQK") for c in h), "without quotes"),
    (STANDARD, lambda h: any(c.suit in HOUSE.trumps for c in h), "Write HEARTS"),
    (STANDARD, lambda h: any(map(cached_court, h)), "without quotes"),
    (STANDARD, eval('lambda h: any(c.rank in {10, "J"} for c in h)'), "Write JACK"),
    (STANDARD, highest().map({"A": 4}.get) == 4, "Write ACE"),
    (STANDARD, lambda h: highest()(h) in {"A"}, "Write ACE"),
    (STANDARD, lambda h: pattern("suit")(h) in {"11"}, "a list"),
    (STANDARD, lambda h: Counter(h.ranks)[1] > 0, "an ace is 14"),
    (STANDARD, lambda h: h.ranks in {(13, 14)}, "highest first"),
    (STANDARD, lambda h: [(h.ranks[i], h.suits[i]) for i in range(2)].count((ACE, SPADES)), "on their own"),
    (STANDARD, lambda h: poker.category(h) in {"one pair"}, "poker.ONE_PAIR"),
    (STANDARD, lambda h: any(c in {"As", "Ks"} for c in h), "CardSet"),
    (STANDARD, lambda h: {suit: suit in h for suit in SUITS}, "truth values"),
    (STANDARD, lambda h: h.count(ACE, KING), r"ACE \| KING"),
    (STANDARD, lambda h: h.count("4s") == 2, "FOUR"),
    (STANDARD, lambda h: poker.starting_hand(h) in {"AK"}, "No starting hand"),
    (STANDARD, lambda h: forgets_to_return(h), "returns nothing"),
    (DECK, lambda h: any(c.tags == ["land"] for c in h), "is a set"),
    (STANDARD, lambda h: 1 in h.ranks, "an ace is 14"),
    (STANDARD, lowest() == 1, "an ace is 14"),
    (STANDARD, lambda h: h.ranks == (KING, ACE), "highest first"),
    (STANDARD, lambda h: h.ranks == (2, 3), "highest first"),
    (STANDARD, lambda h: h.ranks == (13, 14) or h.suits == (SPADES, HEARTS), "highest first"),
    (STANDARD, lambda h: h.ranks in ((KING, ACE), (QUEEN, JACK)), "highest first"),
    (STANDARD, lambda h: {c.rank for c in h} == {"A", "K"}, "without quotes"),
    (STANDARD, lambda h: Counter(c.suit for c in h)["hearts"] == 2, "Write HEARTS"),
    (STANDARD, lambda h: (ACE, SPADES) in zip(h.ranks, h.suits), "on their own"),  # noqa: B905
    (STANDARD, lambda h: h[0].suit is RED, "c in RED"),
    (STANDARD, lambda c: c == Card("As"), "never equals a card"),
    (STANDARD, lambda h: poker.starting_hand(h) in ["AA", "AK"], "No starting hand is called 'AK'"),
    (STANDARD, lambda h: poker.starting_hand(h) == "TT+", "poker.holds"),
    (STANDARD, lambda h: poker.starting_hand(h) >= "QQ", "alphabet"),
    (STANDARD, lambda h: h == (Card("As"), Card("Ks")), "never equals a tuple"),
    (STANDARD, lambda h: h == ["As", "Ks"], "never equals a list"),
    (STANDARD, lambda h: h in {"As Ks", "Ah Kh"}, "hand is never found"),
    (STANDARD, lambda h: {"AA": 3, "KK": 2}.get(h, 0) > 0, "poker.Range"),
    (STANDARD, lambda h: sum({("Q", "s"): 13}.get((c.rank, c.suit), 0) for c in h) > 0, "QUEEN, SPADES"),
    (STANDARD, lambda h: any((c.suit, c.rank) in {("hearts", "2"), ("clubs", "J")} for c in h), "QUEEN, SPADES"),
    (DECK, lambda h: any(c.name == "land" for c in h), "CardSet..land"),
    (DECK, lambda h: any("Bolt" in c.tags for c in h), "CardSet..Bolt"),
]


@pytest.mark.parametrize("engine", ["auto", "scan"])
@pytest.mark.parametrize(("deck", "condition", "advice"), MISTAKES)
def test_a_comparison_that_cannot_hold(deck, condition, advice, engine):
    with pytest.raises(HandQueryError, match=advice):
        hands(2, deck).options(engine=engine).count(condition)


def test_in_a_shuffle():
    with pytest.raises(HandQueryError, match="CardSet..Sparkit"):
        shuffles(2, POKEMON).count(lambda cards: cards[0].name == "Sparkit")


@pytest.mark.parametrize(
    ("question", "advice"),
    [
        (lambda: hands(until(lambda h: len(h) > 0 and h[-1].name == "Bolt"), DECK).mean(count()), "is sorted"),
        (lambda: deal(DECK, a=until(lambda d: len(d.a) > 0 and d.a[0].name == "Bolt")).mean(count()), "is sorted"),
        (lambda: shuffles(3).count(feature(lambda w: w[0].rank == ACE).first(2)), "is sorted"),
        (lambda: hands(3, DECK).count(lambda h: any(c.name == "Bolt" for c in h[:2])), "sorted by name"),
        (lambda: hands(2, replace=True).probability(lambda h: list(h) == [Card("As"), Card("Ks")]), "is sorted"),
        (lambda: hands(2, DECK, replace=True).where(lambda h: h[0].name == "Bear").estimate(99), "is sorted"),
        (lambda: query(["As Kd"]).count(lambda h: h[0].rank in COURT), "without quotes"),
        (lambda: hands(2).select(highest()).count(lambda rank: rank in COURT), "without quotes"),
        (lambda: hands(2).count(forgets_to_return), "returns nothing"),
        (lambda: hands(2).count(poker.starting_hand >= "QQ"), "alphabet"),
    ],
)
def test_a_function_or_word_that_is_taken_for_another(question, advice):
    with pytest.raises(HandQueryError, match=advice):
        question()


def test_looking_for_mistakes_leaves_a_function_s_variables_alone():
    numbers = iter(range(3))
    assert hands(1).count(lambda h: len((h.ranks, numbers)) == 2) == 52
    assert list(numbers) == [0, 1, 2]


def test_a_step_may_move_a_card_that_it_picked_by_name():
    def burn_the_bolts(t):
        t.hand += t.deck.draw(5)
        for card in t.hand:
            if card.name == "Bolt":
                t.hand.draw(1, card)

    assert piles(deck=DECK, hand=[]).then(burn_the_bolts).mean(count().of("hand")) * 10 == 5 * 7


def test_a_window_is_in_order():
    assert shuffles(2).count(windows(2, lambda w: w[0].rank < w[1].rank) == 1) == 52 * 48 // 2


def test_an_error_in_a_rule_says_what_the_rule_is_given():
    with pytest.raises(ValueError, match="empty") as raised:
        hands(until(lambda h: max(h.ranks) == ACE)).mean(count())
    assert "first tests it on no cards" in raised.value.__notes__[-1]
    with pytest.raises(QueryError, match=r"Write d\.first\.count"):
        deal(first=2, second=lambda h: h.count(ACE)).mean(count())


def with_one_of(cards, size):
    return comb(size, 2) - comb(size - cards, 2)


@pytest.mark.parametrize(
    ("deck", "condition", "expected"),
    [
        (STANDARD, lambda h: any(c.name == "Opt" for c in h), 0),
        (STANDARD, lambda h: any(map(cached_heart, h)), with_one_of(13, 52)),
        (DECK, lambda h: len({c for c in h if c.name != "Forest"}) == 2, 3 * 2),
        (DECK, lambda h: bool({c for c in h if "land" in c.tags}), with_one_of(5, 10)),
        (DECK, lambda h: sum(n * {"Bolt": 1}.get(c.name, 0) for c, n in Counter(h).items()) == 2, 3),
        (DECK, lambda h: bool({one for one in h.subhands(1) if one[0].name == "Bear"}), with_one_of(2, 10)),
        (STANDARD, lambda h: h in {Hand("As Ks"), Hand("Ah Kh")}, 2),
        (STANDARD, lambda h: str(h) in {"As Ks"} and len({h}) == 1, 1),
        (STANDARD, lambda h: any((c.rank, c.suit) in {(QUEEN, SPADES), ("Q", "s")} for c in h), 51),
        (STANDARD, lambda h: any(tuple(c.name) in {("Q", "s")} and {c.rank} for c in h), 51),
        (DECK, lambda h: any(c.name == w or w in c.tags for c in h for w in ("land", "Bolt")), with_one_of(8, 10)),
        (STANDARD, lambda h: any({JACK: 1, "J": 1}.get(c.rank) for c in h), with_one_of(4, 52)),
        (STANDARD, lambda h: any(c.rank - 1 in set(h.ranks) for c in h), 12 * 16),
        (
            STANDARD,
            lambda h: any(r == ACE and s == SPADES for r in h.ranks for s in h.suits),
            with_one_of(4, 52) - 3 - 3 * 36,
        ),
        (SHORT, lambda h: poker.SHORT_DECK.category(h) >= poker.ONE_PAIR, 5 * 6),
        (DECK, lambda h: any(c.name.lower() == "forest" for c in h), with_one_of(5, 10)),
        (DECK, lambda h: h.count("forest") > 0 and any(c.name == "Bolt" for c in h), 5 * 3),
        (DECK, lambda h: any(c.name in ("Island", "Forest") for c in h), with_one_of(5, 10)),
        (DECK, lambda h: any("land" in c.tags for c in h), with_one_of(5, 10)),
        (DECK, lambda h: all(c.name == h[0].name for c in h[1:]), 10 + 3 + 1),
        (DECK, lambda h: all(c.tags == {"land"} for c in h), comb(5, 2)),
        (DECK, lambda h: any(c.name in {"Lotus", "Mox"} for c in h), 0),
        (DECK, lambda h: all(c.name == "Forest" or c.name == "Island" for c in h), comb(5, 2)),
        (POKEMON, lambda h: h.count("Sparkit") == 2 and len({c.name for c in h}) == 2, 2),
        (POKEMON, lambda h: any(c.name[:7] == "Sparkit" for c in h), with_one_of(3, 10)),
        (STANDARD, lambda h: len(poker.starting_hand(h)) == 2, 13 * 6),
        (STANDARD, lambda h: h.ranks == (Rank.ACE, Rank.KING), 16),
        (STANDARD, lambda h: any(c.rank.name == "ACE" for c in h), with_one_of(4, 52)),
        (STANDARD, lambda h: any({11: "J", 14: "A"}.get(c.rank) for c in h), with_one_of(8, 52)),
        (STANDARD, lambda h: any((1 if c.rank == ACE else c.rank) == 1 for c in h), with_one_of(4, 52)),
        (STANDARD, lambda h: h.ranks == (ACE, KING), 16),
        (STANDARD, lambda h: h.ranks in ((KING, ACE), (ACE, KING)), 16),
        (STANDARD, lambda h: h.ranks in {(13, 14), (14, 13)}, 16),
        (STANDARD, lambda h: h.suits == (SPADES, HEARTS) or h.ranks in ((KING, ACE), (ACE, KING)), 13 * 13 + 16 - 2),
        (STANDARD, lambda h: any(15 - rank in h.ranks for rank in h.ranks), 6 * 16),
        (STANDARD, lambda h: h[0].suit is HEARTS and h[1].suit is HEARTS, comb(13, 2)),
        (STANDARD, lambda h: {c.name[0] for c in h} == {"A", "K"} and h[0].rank == ACE, 16),
        (STANDARD, lambda h: poker.starting_hand(h) in {"AA", "AKs"}, 6 + 4),
        (STANDARD, lambda h: "A" in poker.starting_hand(h), with_one_of(4, 52)),
        (POKEMON, lambda h: any(c in CardSet("Sparkit") for c in h), with_one_of(3, 10)),
        (POKEMON, lambda h: any(c.name.startswith("Sparkit") for c in h), with_one_of(3, 10)),
        (POKEMON, lambda h: any("Sparkit" in c.name for c in h), with_one_of(3, 10)),
        (STANDARD, lambda h: any(c.rank in (1, 14) for c in h), with_one_of(4, 52)),
        (STANDARD, lambda h: any(c.rank % 2 == 1 for c in h), with_one_of(24, 52)),
        (STANDARD, lambda h: list(h.ranks) == [ACE, KING], 16),
        (STANDARD, lambda h: any(POINTS.get(c.name[0], 0) for c in h), with_one_of(8, 52)),
        (Deck.product(rank=[1, 2, 3], suit=["a", "b"]), lambda h: any(c.rank == 1 for c in h), with_one_of(2, 6)),
        (
            Deck.product(rank=["A", "K", "Q"], suit=["a", "b"]),
            lambda h: any(POINTS.get(c.rank) for c in h),
            with_one_of(4, 6),
        ),
        (SHORT, lambda h: poker.SHORT_DECK.category(h) == poker.ONE_PAIR and h.count(ACE) > 0, 6),
    ],
)
def test_the_right_spellings_pass_in_silence(deck, condition, expected):
    assert hands(2, deck).count(condition) == expected


@pytest.mark.parametrize(
    "slip",
    [
        lambda d: d.a == ACE,
        lambda d: d.a in [ACE, KING],
        lambda d: d.a == HEARTS,
        lambda d: d.cards.ranks == "AK",
        lambda d: d.a.suits == HEARTS,
    ],
)
def test_a_hand_or_its_values_are_never_one_rank_or_suit(slip):
    with pytest.raises(HandQueryError, match="never equals a|equal no"):
        deal(a=1, b=1).probability(slip)


def test_the_size_of_a_hand_comes_before_its_deck():
    with pytest.raises(QueryError, match=r"hands\(7, deck\)"):
        hands(STANDARD, 7)


@pytest.mark.parametrize("names", [(1, "1"), ("the board", "you")])
def test_no_name_of_a_player_hides_a_card_that_is_dealt_twice(names):
    with pytest.raises(QueryError, match="Rename"):
        poker.equity(dict(zip(names, ["As Ks", "As Kd"], strict=True)))
