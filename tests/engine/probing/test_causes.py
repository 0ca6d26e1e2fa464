"""A refusal names its real cause, quotes the user's own line, and advises only what would help."""

import ast
import re
from itertools import combinations
from pathlib import Path

import pytest

import handquery
from handquery import *

SETS = Deck.product(number=[1, 2, 3], colour=["r", "g", "b"], shape=["a", "b", "c"], fill=["x", "y", "z"])
TENTHS = {SPADES: 0.1, HEARTS: 0.2, DIAMONDS: 0.3, CLUBS: 0.7}
ACE_OF_SPADES = Card("As")


def refusal(q, function):
    with pytest.raises(TooLargeError) as refused:
        q.group_by(function).count()
    return str(refused.value)


@pytest.mark.parametrize(
    ("function", "said", "unsaid"),
    [
        (
            lambda h: any(a.suit == b.suit and a.rank == b.rank + 1 for a, b in combinations(h, 2)),
            ["both the suit and the rank", "passed to `combinations`", "suit by suit"],
            [],
        ),
        (lambda h: len(h - h.where(ACE)), ["subtracts", "h.where(~"], ["sum, any"]),
        (lambda h: sum(TENTHS[c.suit] for c in h), ["floats"], ["sum, any", "suit by suit"]),
        (
            lambda h: sum(1 // (c.rank - 2) for c in h if c in RED) if TWO not in h else 0,
            ["raises ZeroDivisionError"],
            ["sum, any"],
        ),
        (lambda h: [c.suit for c in h][1], ["at the place `1`"], ["sum, any"]),
        (lambda h: sum(c is ACE_OF_SPADES for c in [*h]), ["`c is ACE_OF_SPADES` could tell"], []),
        (lambda h: hash(h) % 2, ["hashes the hand"], ["sum, any"]),
        (lambda h: poker.best_five(h).count(ACE), ["`best_five`"], ["sum, any"]),
        (lambda h: [h.count(ACE)], ["returns a list", "tuple"], ["sum, any"]),
        (lambda h: h, ["returns the cards themselves"], ["reads nothing"]),
        (eval("lambda h: len({c.suit for c in h})"), ["no source", "Save the code"], ["sum, any"]),
        (eval("lambda h: len(str(h))"), ["into text"], ["source"]),
    ],
)
def test_the_cause_of_a_scan(function, said, unsaid):
    text = refusal(hands(13).options(max_scan=1000), function)
    advice = re.sub(r"\(line \d+: `.*`\)", "", text)
    assert all(each in advice for each in said) and not any(each in advice for each in unsaid), text


def test_the_line_that_is_quoted_is_the_users_and_not_a_librarys():
    def others(hand):
        return len(hand - hand.where(ACE))

    assert "`return len(hand - hand.where(ACE))`" in refusal(hands(13), others)


def test_no_advice_about_suits_on_a_deck_without_them():
    text = refusal(
        hands(12, SETS), lambda h: sum(a.fill == b.fill and a.shape == b.shape for a, b in combinations(h, 2))
    )
    assert "suit" not in text.lower()


def test_no_advice_to_do_what_was_done():
    text = refusal(hands(13).options(engine="scan", workers=2), count(ACE))
    assert "drop engine='scan'" in text and "workers" not in text and "expressions" not in text


def test_order_words_are_not_promised_to_fit():
    assert "may count it" in refusal(shuffles(), lambda cards: cards[0].rank)


def test_a_function_that_returns_a_part_reads_that_part():
    assert set(deal(me=2, board=5).group_by(lambda d: d.me).count().values()) == {2_118_760}


def test_explain_says_what_is_probed():
    assert "Condition 2, `<lambda>`, is probed" in hands(13).where(has(ACE), lambda h: KING in h).explain()
    assert "The rule for the hand is probed" in hands(until(lambda h: KING in h)).explain()
    assert "probed" not in hands(13).where(has(ACE)).explain()


def test_every_failure_to_analyse_gives_its_reason():
    sources = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(handquery.__file__).parent.rglob("*.py")]
    raised = [
        ast.unparse(node.exc) for tree in sources for node in ast.walk(tree) if isinstance(node, ast.Raise) and node.exc
    ]
    failures = [each for each in raised if each.startswith("CannotAnalyse")]
    assert failures and not {"CannotAnalyse", "CannotAnalyse()"} & set(failures)
