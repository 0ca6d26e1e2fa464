"""`unmatched`, against a search that takes any meld from the hand and then searches the rest."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from handquery import *
from tests.support.seeds import seeds

IS_SET = (count() >= 3) & (distinct("rank") == 1)
IS_RUN = (count() >= 3) & (distinct("suit") == 1) & (longest_run(ace="low") == count())


def is_run(cards, least=3):
    ranks = sorted(1 if card.rank == ACE else int(card.rank) for card in cards)
    in_a_row = ranks == list(range(ranks[0], ranks[0] + len(cards)))
    return len(cards) >= least and len({card.suit for card in cards}) == 1 and in_a_row


def is_set(cards, least=3):
    return len(cards) >= least and len({card.rank for card in cards}) == 1


def least_left(cards, kinds, value=lambda card: 1, limits=None):
    @cache
    def search(held, limits):
        left = [sum(value(cards[place]) for place in held)]
        for meld in (meld for size in range(1, len(held) + 1) for meld in combinations(held, size)):
            for number, is_meld in enumerate(kinds):
                if limits[number] and is_meld([cards[place] for place in meld]):
                    fewer = tuple(limit - (kind == number) for kind, limit in enumerate(limits))
                    left.append(search(tuple(place for place in held if place not in meld), fewer))
        return min(left)

    return search(tuple(range(len(cards))), tuple(99 if n is None else n for n in limits or [None] * len(kinds)))


def random_kind(rng, deck):
    """As the product takes it, and as a function of a list of cards."""
    size = rng.choice([1, 2, 2, 3])
    listed = [rng.sample(list(deck), rng.randint(1, 4)) for _ in range(4)]
    return rng.choice([
        ((count() >= size + 1) & (distinct("rank") == 1), lambda cards: is_set(cards, size + 1)),
        (IS_RUN, is_run),
        ((count() >= 2) & (distinct("suit") == 1) & (longest_run() == count()), lambda cards: is_run(cards, 2)),
        (total(lambda c: int(c.rank)) == 9, lambda cards: sum(int(card.rank) for card in cards) == 9),
        (lambda h: len(h) == 2 and len(set(h.suits)) == 2, lambda c: len(c) == 2 and c[0].suit != c[1].suit),
        (hands(size, deck).where(count(HEARTS) == size), lambda c: [each.suit for each in c] == [HEARTS] * size),
        ([Hand(each, deck) for each in listed], lambda cards: sorted(cards) in [sorted(each) for each in listed]),
        (
            (count() == 3) & (distinct("rank").within(~TWO) <= 1),
            lambda cards: len(cards) == 3 and len({card.rank for card in cards} - {TWO}) <= 1,
        ),
    ])  # fmt: skip


@pytest.mark.parametrize("seed", seeds(20))
def test_random_kinds_and_values(seed):
    rng = random.Random(seed)
    cards = sorted(rng.sample(list(Deck.standard(ranks=RANKS[:4]).without(CLUBS) * 2), rng.randint(6, 12)))
    deck, size = Deck(cards), rng.randint(3, 5)
    kinds, plain = zip(*[random_kind(rng, deck) for _ in range(rng.randint(1, 3))], strict=True)
    values = {card: rng.choice([0, 1, 2, 7, Fraction(1, 2)]) for card in cards}
    limits = [rng.choice([None, None, 0, 1, 2]) for _ in kinds]
    left = unmatched(*kinds, values=values.get, at_most=limits)
    by_search = cache(lambda held: least_left(held, plain, values.get, limits))
    wanted, bound = Counter(map(by_search, combinations(cards, size))), rng.randint(0, 4)

    assert dict(hands(size, deck).group_by(left).count()) == wanted
    assert hands(size, deck).count(left <= bound) == sum(n for value, n in wanted.items() if value <= bound)
    for hand in hands(size, deck).sample(3, seed=seed):
        melded = sum(values[card] for meld in left.melds(hand) for card in meld)
        assert left(hand) == by_search(tuple(sorted(hand))) == sum(map(values.get, hand)) - melded


def test_a_card_serves_in_one_meld_only():
    assert unmatched(IS_SET, IS_RUN, values=lambda c: int(c.rank))("7s 7h 7d 8s 9s") == 14


def test_a_long_run_is_split_or_left_whole():
    left = unmatched(IS_SET, IS_RUN)
    assert set(left.melds("2c 3c 4c 5c 6c 7c 8c 5h 5d")) == {Hand("2c 3c 4c"), Hand("5c 5h 5d"), Hand("6c 7c 8c")}
    assert left.melds("2c 3c 4c 5c 6c 4h 4d") == [Hand("2c 3c 4c 5c 6c")]


def test_at_most_limits_one_kind():
    pair = (count() == 2) & (distinct("rank") == 1)
    assert hands(4).count(unmatched(pair) == 0) == 13 + 78 * 36
    assert hands(4).count(unmatched(pair, at_most=[1]) == 0) == 0


def test_a_whole_deck_is_melded():
    assert unmatched(IS_SET, IS_RUN)(Hand(STANDARD)) == 0


SMALL = Deck.standard(ranks=[ACE, TWO, THREE])
LEFT = unmatched(IS_SET, IS_RUN)


def plainly(cards):
    return least_left(list(cards), [is_set, is_run])


def test_it_reads_parts_and_known_cards():
    dealt = deal(SMALL, mine="As 2s", more=3, other=1)
    wanted = Counter((plainly([*d.mine, *d.more]), ACE in d.other) for d in dealt)
    assert dict(dealt.group_by(LEFT.of("mine", "more"), has(ACE).of("other")).count()) == wanted


def test_it_reads_some_of_the_cards():
    wanted = Counter(plainly(card for card in hand if card.suit != CLUBS) for hand in combinations(SMALL, 5))
    assert dict(hands(5, SMALL).group_by(LEFT.within(~CLUBS)).count()) == wanted


def test_it_is_a_stopping_rule():
    melds = sum(plainly(hand) == 0 for hand in combinations(SMALL, 3))
    wait = hands(until((LEFT < count()) | (count() == 4)), SMALL)
    assert wait.probability(count() == 3) == Fraction(melds, 220)


def test_samples_estimates_and_suit_classes_agree():
    gins = sum(plainly(hand) == 0 for hand in combinations(SMALL, 6))
    estimate = hands(6, SMALL).where(LEFT == 0).estimate(2000, seed=1)
    assert estimate.low < gins / 924 < estimate.high
    assert hands(6, SMALL).up_to_suits().count(LEFT == 0) == gins
    assert {plainly(hand) for hand in hands(6, SMALL).where(LEFT == 2).sample(20, seed=1)} == {2}


def test_it_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(LEFT))("As 2s 3s Kd") == 1


def test_too_many_melds_are_refused_but_one_hand_is_answered():
    left = unmatched(count(RED) == 5)
    with pytest.raises(TooLargeError, match="too many melds"):
        hands(10).count(left == 0)
    assert left("Ah Kh Qh Jh Th 9h 2s") == 1


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: unmatched(), "needs a kind"),
        (lambda: unmatched(count(ACE)), "is a condition"),
        (lambda: unmatched("As Ks"), r"Write \[hand\]"),
        (lambda: unmatched([IS_SET, IS_RUN]), "one by one"),
        (lambda: unmatched(IS_SET, IS_RUN, at_most=[1]), "an entry for each kind"),
        (lambda: unmatched(IS_SET, values={ACE: -1})("As"), "less than 0"),
    ],
)
def test_slips(slip, message):
    with pytest.raises(ExpressionError, match=message):
        slip()


def test_the_melds_of_a_function_are_listed_afresh():
    size = [2]
    loose, three = unmatched(lambda meld: len(meld) == size[0]), hands(3, Deck(Hand("As Ks Qs Js")))
    assert three.mean(loose) == 1
    size[0] = 3
    assert three.mean(loose) == 0


def test_the_melds_of_a_file_are_read_afresh(tmp_path):
    path = tmp_path / "melds.txt"
    path.write_text("As Ks\n")
    loose = unmatched(read_hands(path))
    melded = hands(2).where(loose == 0)
    assert (melded.count(), loose("Qs Js")) == (1, 2)
    path.write_text("As Ks\nQs Js\n")
    assert (melded.count(), loose("Qs Js")) == (2, 0)
