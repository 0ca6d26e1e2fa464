"""One discard from any hand, on decks whose suits can trade names, against a loop over every draw."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from handquery import *
from handquery.engine.sets import table_games
from tests.support.methods import rows_of, use_only

CARDS = [rank + suit for rank in "AKQ" for suit in "shd"]
GAME = deal(Deck(" ".join(CARDS)), hand=3, out=discard("hand"), new=count().of("out"))
PRIZE = (most("rank") * most("rank") + 5 * (distinct("suit") == 1)).of("hand", "new")


def prize(cards):
    return max(Counter(card[0] for card in cards).values()) ** 2 + 5 * (len({card[1] for card in cards}) == 1)


def outcomes(worth, starts=lambda hand: True):
    """The chance of each kept, thrown and final hand."""
    found, hands = Counter(), list(filter(starts, combinations(CARDS, 3)))
    for hand in hands:
        rest = [card for card in CARDS if card not in hand]
        holds = [kept for size in range(4) for kept in combinations(hand, size)]
        finals = {kept: [kept + new for new in combinations(rest, 3 - len(kept))] for kept in holds}
        merits = {kept: (Fraction(sum(map(worth, own)), len(own)), len(kept)) for kept, own in finals.items()}
        best = [kept for kept in holds if merits[kept] == max(merits.values())]
        for kept in best:
            for final in finals[kept]:
                thrown = tuple(card for card in hand if card not in kept)
                found[kept, thrown, final] += Fraction(1, len(hands) * len(best) * len(finals[kept]))
    return found


def table(chances, key):
    found = Counter()
    for outcome, chance in chances.items():
        found[key(*outcome)] += chance
    return found


@pytest.fixture(autouse=True)
def only_tables(monkeypatch):
    use_only(monkeypatch, *rows_of(table_games.count))


@pytest.mark.parametrize(
    ("key", "meaning"),
    [
        (PRIZE, lambda kept, thrown, final: prize(final)),
        (has("As").of("hand", "new"), lambda kept, thrown, final: "As" in final),
        (count(HEARTS).of("out"), lambda kept, thrown, final: sum(card[1] == "h" for card in thrown)),
        (distinct("rank").of("hand") * PRIZE, lambda kept, thrown, final: len({c[0] for c in kept}) * prize(final)),
        (feature(lambda h: "Kd" in h).of("hand", "out"), lambda kept, thrown, final: "Kd" in kept + thrown),
    ],
)
def test_a_question_may_tell_apart_suits_that_the_game_does_not(key, meaning):
    assert GAME.best_play(PRIZE).group_by(key).probability() == table(outcomes(prize), meaning)


def test_a_prize_and_a_given_that_name_a_suit():
    played = GAME.given(~has("Qh").of("hand")).best_play(PRIZE + count(SPADES).of("hand", "new"))
    chances = outcomes(lambda final: prize(final) + sum(c[1] == "s" for c in final), lambda hand: "Qh" not in hand)
    assert played.group_by(PRIZE).probability() == table(chances, lambda kept, thrown, final: prize(final))


def test_samples_come_in_every_suit():
    expected = table(outcomes(prize), lambda kept, thrown, final: frozenset(thrown))
    seen = Counter(frozenset(card.name for card in each.out) for each in GAME.best_play(PRIZE).sample(4000, seed=1))
    assert seen.keys() <= expected.keys()
    assert all(abs(seen[thrown] - 4000 * p) <= 5 * float(4000 * p) ** 0.5 + 2 for thrown, p in expected.items())


@pytest.mark.parametrize("question", [has(ACE).of("new"), has(ACE).of("out", "new")])
def test_the_drawn_cards_alone_are_left_to_another_method(question):
    with pytest.raises(TooLargeError):
        GAME.best_play(PRIZE).probability(question)
