import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *

NAMED = Deck({"Bog": 2, "Rat": 2, "Bog Rat": 2, "Moss, Old Warden": 1, "Root // Branch": 1, "Smith's Éclair": 1})


@pytest.mark.parametrize(
    "text",
    [
        "as KD 10h", "AsKd10h", "As;Kd,\u00a0Th", "('As', \"Kd\", ‘Th’)", "A♤ K♢ T♡", "A♠\ufe0fK♦\ufe0f10♥\ufe0e",
        "♠A♦K♥10", "sa Kd HT", "🂡 🃎🂺", "Ace of Spades king OF diamonds, 10 of hearts", "Ａｓ Kd Th",
    ],
)  # fmt: skip
def test_spellings(text):
    assert [card.name for card in Hand(text)] == ["As", "Kd", "Th"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("As As", "2 times"),
        ("As 1s", '"Ts" for the ten'),
        ("AKs", "starting hands"),
        ("As K", "without a suit"),
        ("AsDK", "mixes"),
        ("AsKdx", "AsKdx"),
        ("🂬", "knight"),
        ("joker", "no joker"),
        ("ace of cups", "ace"),
        ("AK.Q.J.T", "from_pbn"),
        ("As " * 40_000, "100,000"),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_refusals(text, cause):
    with pytest.raises(CardError, match=re.escape(cause)):
        Hand(text)


def test_names_are_read_longest_first_in_any_case():
    hand = Hand("bog rat, BOG, rat moss, old warden; smith’s e\u0301clair", NAMED)
    assert sorted(card.name for card in hand) == ["Bog", "Bog Rat", "Moss, Old Warden", "Rat", "Smith's Éclair"]


PIECES = [
    *"AKT10258shdcx♠♥🂡🂬 ,;:.-'\"[]()#/*\n\r\t\ufe0f",
    " of ",
    "ace",
    "joker",
    "Bog",
    "Deck",
    "Sideboard",
    "N:",
    "SB:",
]
TEXTS = st.one_of(st.text(max_size=30), st.lists(st.sampled_from(PIECES), max_size=25).map("".join))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(TEXTS)
@pytest.mark.parametrize("read", [Hand, Card, lambda text: Hand(text, NAMED), NAMED.only, Deck.parse, bridge.from_pbn])
def test_any_text_gives_cards_or_a_card_error(read, text):
    try:
        cards = read(text)
    except CardError as error:
        assert "\n" not in str(error)
    else:
        assert isinstance(cards, Hand | Card | Deck | Deal)


@given(st.lists(TEXTS.filter(str.strip), min_size=1, max_size=4), st.integers(0, 4), st.booleans())
def test_a_hand_of_any_names_reads_back(names, size, with_standard):
    try:
        deck = Deck(dict.fromkeys(names, 4)) + Deck(Hand("As Kd" * with_standard))
    except CardError:
        return
    (hand,) = hands(size, deck).sample(seed=1)
    assert Hand(str(hand), deck) == hand
