"""Small random deals, for the tests that play out every order of a deck."""

from handquery import *
from tests.support import order
from tests.support.seeds import seeds

SEEDS = seeds(32)


DECKS = ["As Ah Ks Kh", "As Kh Qs", "As As Kh Qh Qs", "As Ah Ks Kh Qs Qh", "As As Kh Kh Qd Qd"]


def deck_of(cards):
    return Deck([Card(card) for card in cards])


def names(cards):
    return [card.name for card in cards]


def random_size(random, part, earlier, in_order):
    """A size, and its meaning. No part takes more than three cards."""
    kind = random.choice(["until", "size", "fixed"] if earlier else ["until", "fixed"])
    if kind == "fixed":
        size = random.randint(0, 2)
        return size, order.Size(lambda _, held: len(held) == size)
    if kind == "size":
        expression, meaning = order.of_parts(random, earlier, in_order)
        return expression % 3, order.Size(lambda dealt, held: len(held) == meaning(dealt) % 3, is_a_rule=True)
    in_order.append(part)
    test, holds = order.condition(random, order.of_parts(random, [*earlier, part], in_order))
    meaning = order.Size(lambda dealt, held: len(held) == 3 or holds(dealt), may_run_out=True, is_a_rule=True)
    return until(test | (count().of(part) == 3)), meaning


def random_deal(random, replace):
    cards = random.choice(DECKS[: 3 if replace else 5]).split()
    sizes, parts, in_order, free = {}, {}, [], list(cards)
    for part in "abc"[: random.randint(2, 3)]:
        if part != "c" and random.random() < 0.25:
            sizes[part] = parts[part] = [random.choice(cards) if replace else free.pop(random.randrange(len(free)))]
            continue
        size, meaning = random_size(random, part, list(sizes), in_order)
        if sizes and random.random() < (0.1 if replace else 0.8):
            back, only = random.sample(list(sizes), random.randint(0, len(sizes))), random.choice(["", "", "A", "s"])
            size = reshuffled(size, *back, cards=order.SETS.get(only))
            meaning = meaning._replace(back=back or list(sizes), only=only)
        sizes[part], parts[part] = size, meaning
    if not replace and "reshuffled" not in repr(sizes):
        return random_deal(random, replace)
    return (lambda: deal(deck_of(cards), **sizes, replace=replace)), cards, parts, in_order


def fixed(game):
    """The sizes and known cards that deal() adds up at once."""
    sizes = [part for part in game.sizes.values() if isinstance(part, int | list)]
    return [] if game.replace else sizes
