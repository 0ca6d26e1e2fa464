"""Six ways to hold a hand, and what each is good for. After Robert Floyd's teaching note of 1984."""

from handquery import SUITS, Hand, Rank, poker

hand = Hand("JS 8S 6S 3S 2S 8D JH")
matrix = hand.to_matrix(totals=True)
print("one string:       ", hand)
print("a string per card:", list(map(str, hand)))
print("ranks and suits:  ", *hand.to_arrays())
print("packed ranks:     ", hand.packed_ranks())
print("rank mask:        ", bin(hand.rank_mask()))
print("matrix, turned on its side, with the totals last:", matrix.T, sep="\n")

# The matrix's totals answer most questions without a look at the cards.
by_rank, by_suit = matrix[:13, 4], matrix[13, :4]
suit = by_suit.argmax()
is_flush = by_suit[suit] >= 5
high_card = Rank(matrix[:13, suit].nonzero()[0].max() + 2)
is_full_house = (by_rank >= 3).any() and (by_rank >= 2).sum() >= 2
print(f"\nA {high_card.name.lower()}-high flush in {SUITS[suit].name.lower()}: {is_flush}")
print(f"A full house: {is_full_house}")


def flush_cards(cards: Hand) -> Hand:
    """The five highest of the longest suit. Left untrimmed, a longer flush would always look better."""
    longest = max(SUITS, key=cards.count)
    return Hand([card for card in cards if card.suit == longest][:5])


# Either number orders flushes as poker does.
other = Hand("JD 7D 6D 5D 4D 2D AC")
first, second = flush_cards(hand), flush_cards(other)
print(f"\n{first}: packed {first.packed_ranks()}, mask {bin(first.rank_mask())}")
print(f"{second}: packed {second.packed_ranks()}, mask {bin(second.rank_mask())}")
is_better = first.packed_ranks() > second.packed_ranks()
print(f"The {'first' if is_better else 'second'} hand is better: {max(map(poker.strength, [hand, other]))}")

assert is_better == (first.rank_mask() > second.rank_mask()) == (poker.strength(hand) > poker.strength(other))
assert (is_flush, is_full_house) == (poker.contains(poker.FLUSH)(hand), poker.contains(poker.FULL_HOUSE)(hand))
