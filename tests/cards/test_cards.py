import pickle

import pytest

from handquery import *

GREEN = Deck({"Forest": 10, "Island": 7, "Elf": 4}, tags={"land": ["Forest", "Island"]}, size=40)


def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        Card("As").rank = KING


def test_a_joker_has_no_rank_or_suit():
    hand = Hand("joker As", Deck.standard(jokers=1))
    assert [(card.rank, card.suit) for card in hand] == [(ACE, SPADES), (None, None)]
    assert (hand.ranks, hand.suits, hand.count(JOKER), hand.count(~RED)) == ((ACE,), (SPADES,), 1, 2)


def test_a_hand_ignores_order_and_deck():
    assert Hand("2c As Ah") == Hand(["Ah", Card("As"), "2c"], STANDARD * 2)
    assert len({Hand("2c As"), Hand("As 2c")}) == 1
    assert [str(card) for card in Hand("2c Ah Ks As")] == ["As", "Ah", "Ks", "2c"]


def test_copies_are_needed_as_often_as_they_are_listed():
    hand = Hand("Forest Forest Elf", GREEN)
    assert "Forest, Forest" in hand and "Elf Elf" not in hand and hand.count("land") == 2


def test_hands_add_and_subtract_within_their_deck():
    assert Hand("As", STANDARD * 2) + "As" - "As" == Hand("As")
    with pytest.raises(CardError, match="As"):
        Hand("As") + Hand("As")
    with pytest.raises(CardError, match="Kd"):
        Hand("As") - "Kd"


@pytest.mark.parametrize(
    ("cards", "number"),
    [
        (ACE & RED, 2),
        (~HEARTS, 39),
        (FACE | ACE, 16),
        ([ACE, "Kd", "2c 3c"], 7),
        ("aces", 4),
        ("A", 4),
        ("Hearts", 13),
        ("red", 26),
        (lambda c: c.rank >= TEN, 20),
        (CardSet("spades") & ~CardSet("As"), 12),
        (JOKER, 0),
    ],
)
def test_ways_to_name_cards(cards, number):
    assert Hand(STANDARD).count(cards) == sum(card in CardSet(cards) for card in STANDARD) == number


def test_card_sets_are_hashable_and_not_callable():
    assert {ACE | KING: 1}[KING | ACE] == 1 and not callable(RED)


def test_a_rank_is_still_an_integer():
    assert (ACE - 1, ACE & 1, 1 | FOUR, f"{TEN:02d}", ACE != 13) == (13, 0, 5, "10", True)


def test_without_takes_one_copy_of_a_card_and_all_of_a_class():
    assert [len(GREEN.without(cards)) for cards in ("Forest", ["Elf", "Elf"], "land")] == [39, 38, 23]
    assert len((STANDARD * 2).without([ACE, "Kd"])) == 95


def test_a_name_with_no_copies_left_counts_as_zero():
    assert hands(2, GREEN.only("land")).max(count("Elf")) == 0
    assert hands(2, Deck.standard(ranks=[KING, ACE])).max(count(TWO) + count("2s")) == 0


def test_adding_decks_keeps_the_tags_of_both():
    both = GREEN + Deck({"Elf": 1}, tags={"creature": "Elf"})
    assert (len(both), Hand(both, both).count("creature"), Hand(both, both).count("land")) == (41, 5, 17)


def test_a_product_deck_has_its_attributes():
    deck = Deck.product(rank=RANKS, suit=[*SUITS, "stars"])
    assert Card("As") in deck and hands(2, deck).count(count("stars") == 2) == 78
    assert {card.colour for card in Deck.product(number=[1, 2], colour=["red"])} == {"red"}


def test_a_word_with_two_meanings_is_refused():
    with pytest.raises(CardError, match="both"):
        hands(1, Deck.product(front=["red", "blue"], back=["red", "blue"])).count(has("red"))


def test_letter_case_tells_a_name_from_a_tag():
    deck = Deck({"Elf": 4, "Druid": 2}, tags={"elf": ["Elf", "Druid"]})
    assert (Hand(deck, deck).count("Elf"), Hand(deck, deck).count("elf")) == (4, 6)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Deck({"a": -1}),
        lambda: Deck({"a": 1.5}),
        lambda: Deck({"a": 5}, size=4),
        lambda: Deck({"a": 1, "A": 1}),
        lambda: Deck({"a": 1}, tags={"t": ["b"]}),
        lambda: Deck("4 Forest"),
        lambda: Deck(""),
        lambda: Deck({"a": 10**11}),
        lambda: STANDARD * 10**9,
        lambda: Deck.standard(ranks=[1]),
        lambda: Deck.product(a=range(10**9)),
        lambda: Deck.product(name=["x"]),
        lambda: Card("As Kd"),
        lambda: Deal(a="As", b="As"),
    ],
)
def test_bad_decks_and_cards_are_refused(build):
    with pytest.raises(CardError):
        build()


@pytest.mark.parametrize(
    "thing", [Card("As"), ACE & ~RED, GREEN, Hand("Elf Forest", GREEN), Deal(a="As", b="Kd"), STANDARD * 2, JOKER]
)
def test_pickling(thing):
    assert pickle.loads(pickle.dumps(thing)) == thing


@pytest.mark.parametrize("deck", [GREEN, (STANDARD * 2).without("As"), Deck.standard(jokers=2) + STANDARD.only(RED)])
def test_a_deck_prints_as_the_code_that_builds_it(deck):
    assert eval(repr(deck)) == deck


def test_a_dict_stands_for_copies():
    assert len(Hand({"Forest": 2, "Elf": 3}, GREEN)) == 5 and len(GREEN.without({"Forest": 2, "Elf": 3})) == 35


def test_an_attribute_of_only_some_cards_is_none_for_the_rest():
    deck = Deck.product(colour=["red", "blue"]) + Deck({"wild": 4})
    assert Hand(deck, deck).count(lambda c: c.colour is None) == 4 == Hand(deck, deck).count("wild")


def test_hands_are_read_in_the_querys_deck():
    retagged = Deck({"Forest": 1, "Elf": 1}, tags={"land": "Elf"})
    assert query([Hand("Forest", GREEN)], retagged).count(has("land")) == 0


def test_a_deck_of_standard_cards_as_text():
    assert Deck("2s 3s") == Deck(Hand("2s 3s"))
    assert len(Deck("As As Kd")) == 3
