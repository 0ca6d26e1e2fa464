"""Questions that ask the same of each suit, or nearly the same, against a loop over the hands."""

from collections import Counter
from itertools import combinations
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *
from handquery.engine.diagrams import atoms, by_diagram, compiler
from handquery.expressions.lowered.values import on_arrays
from tests.support.methods import tuned

LOW, THREE_SUITS = [TWO, THREE, FOUR], [CLUBS, HEARTS, SPADES]
CARDS = [card for card in STANDARD if card.rank in LOW and card.suit in THREE_SUITS]
MASK = total({rank: 2**i for i, rank in enumerate(LOW)})
FOLDS = {maximum: max, minimum: min, sum: sum}
DECKS = [CARDS, CARDS, CARDS[1:], CARDS + CARDS[:1], CARDS + CARDS[-3:], [*CARDS, *STANDARD.only(ACE)]]
BESIDES = [
    (count(TWO), lambda hand: sum(card.rank == TWO for card in hand)),
    (count(SPADES), lambda hand: sum(card.suit == SPADES for card in hand)),
    (count("3h"), lambda hand: sum(card.name == "3h" for card in hand)),
    (MASK.within(HEARTS), lambda hand: mask(hand, HEARTS)),
]


def mask(hand, suit):
    return sum(2 ** LOW.index(card.rank) for card in hand if card.suit == suit and card.rank in LOW)


def by_suit(worths):
    return [apply(lambda held, w=w: w[held % 8], MASK.within(s)) for w, s in zip(worths, THREE_SUITS, strict=True)]


def by_rank():
    """Suit by suit, as so small a deck would be dealt, the suits never meet."""

    def layers(space, tallies):
        return atoms._by_attribute(atoms._atoms(space, tallies), space, "rank")

    return patch.object(by_diagram, "best_layers", layers)


WORTHS = st.lists(st.integers(0, 3), min_size=8, max_size=8).map(tuple)


@given(st.sampled_from(DECKS), st.integers(1, 5), WORTHS, st.sampled_from(list(FOLDS)), st.data())
def test_the_same_of_each_suit(cards, size, worth, fold, data):
    worths = [worth, worth, data.draw(st.just(worth) | WORTHS)]
    each, (other, other_of) = by_suit(worths), data.draw(st.sampled_from(BESIDES))
    dealt = list(combinations(cards, size))
    rows = [[w[mask(hand, suit) % 8] for w, suit in zip(worths, THREE_SUITS, strict=True)] for hand in dealt]
    folded, others = list(map(FOLDS[fold], rows)), list(map(other_of, dealt))
    query = hands(size, deck=Deck(cards))
    with tuned(data), by_rank():
        assert query.group_by(fold(each)).count() == Counter(folded)
        assert query.group_by(fold(each), other).count() == Counter(zip(folded, others, strict=True))
        assert query.group_by(other, fold(each)).count() == Counter(zip(others, folded, strict=True))
        assert query.group_by(fold(each), each[0]).count() == Counter((FOLDS[fold](row), row[0]) for row in rows)
        kept = [value for value, beside in zip(folded, others, strict=True) if beside != 1]
        assert query.where(other != 1).group_by(fold(each)).count() == Counter(kept)


@pytest.mark.parametrize("besides", [TWO, *THREE_SUITS])
def test_suits_are_interchangeable_only_if_nothing_else_tells_them_apart(besides):
    worth = 0, 1, 1, 2, 0, 3, 1, 2
    with patch.object(compiler, "Product", wraps=compiler.Product) as product, by_rank():
        table = hands(4, deck=Deck(CARDS)).group_by(maximum(by_suit([worth] * 3)), count(besides)).count()
    assert table == Counter(
        (
            max(worth[mask(hand, suit)] for suit in THREE_SUITS),
            sum(c.rank is besides or c.suit is besides for c in hand),
        )
        for hand in combinations(CARDS, 4)
    )
    assert any(call.args[4:] == (3,) for call in product.call_args_list) == (besides is TWO)


@pytest.mark.parametrize("most_paths", [0, 50_000])
@pytest.mark.parametrize("also_the_mask", [False, True])
def test_a_function_of_a_whole_array_of_totals(most_paths, also_the_mask):
    shown = []

    def remainder(totals, divisor):
        shown.append(getattr(totals, "size", 1))
        return totals % divisor

    hearts, function = MASK.within(HEARTS), on_arrays(remainder)
    function.__module__ = "handquery"
    key = [apply(function, hearts, 3), hearts if also_the_mask else count(TWO)]
    with patch.object(compiler, "_MOST_PATHS", most_paths), patch("handquery.engine.diagrams.layout._MOST_CHOICES", 1):
        table = hands(4, deck=Deck(CARDS)).group_by(*key).count()
    second = BESIDES[3 if also_the_mask else 0][1]
    assert table == Counter((mask(hand, HEARTS) % 3, second(hand)) for hand in combinations(CARDS, 4))
    assert max(shown) == 8


def test_suits_that_can_be_rotated_but_not_swapped():
    def lead(hand, i):
        return mask(hand, THREE_SUITS[i]) - 2 * mask(hand, THREE_SUITS[i - 1]) % 5

    each = [MASK.within(THREE_SUITS[i]) - 2 * MASK.within(THREE_SUITS[i - 1]) % 5 for i in range(3)]
    with by_rank():
        table = hands(4, deck=Deck(CARDS)).group_by(maximum(each)).count()
    assert table == Counter(max(lead(hand, i) for i in range(3)) for hand in combinations(CARDS, 4))
