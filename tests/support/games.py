"""A plain search of the whole game tree, and seeded random games paired with their plain meaning.

Nothing here computes with the product. A card is text such as "As". A deal is a dict with a list of cards for each
part, and the option that was last taken for each choice.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import handquery as hq
from tests.support import order

DECKS = ["As Ah Ks Kh", "As Kh Qs", "As As Kh Qh Qs", "As Ah Ks Kh Qs", "As As Kh Kh Qd"]


MOST_NODES = 10_000


class TooLong(Exception):
    pass


class Pick(NamedTuple):
    name: str
    options: list


class Draw(NamedTuple):
    part: str
    is_complete: object  # a function of the deal
    picks: tuple = ()  # before each card
    may_run_out: bool = False


class Throw(NamedTuple):
    part: str
    sources: list
    sizes: list


class Back(NamedTuple):
    parts: list
    only: str


class Given(NamedTuple):
    holds: object


class Result(NamedTuple):
    worth: Fraction
    deals: list  # each with its chance


def mixed(weighed):
    weighed = list(weighed)
    deals = [(deal, weight * chance) for result, weight in weighed for deal, chance in result.deals]
    return Result(sum(result.worth * weight for result, weight in weighed), deals)


class Search:
    def __init__(self, objective, replace):
        self.objective, self.replace, self.nodes = objective, replace, 0

    def onward(self, steps, deal, left, gone):
        """`gone` has, for each part, the letters of its cards that have gone back."""
        self.nodes += 1
        if self.nodes > MOST_NODES:
            raise TooLong
        if not steps:
            return Result(Fraction(self.objective(deal)), [(deal, Fraction(1))])
        step, *later = steps
        if isinstance(step, Given):
            return self.onward(later, deal, left, gone) if step.holds(deal) else Result(0, [])
        if isinstance(step, Back):
            cards = [
                c for p in step.parts for c in deal[p] if step.only in c and not any(x in c for x in gone.get(p, ()))
            ]
            gone = gone | {part: (*gone.get(part, ()), step.only) for part in step.parts}
            return self.onward(later, deal, left if self.replace else left + cards, gone)
        if isinstance(step, Draw):
            return self.onward([*step.picks, (step,), *later], deal | {step.part: []}, left, gone)
        if isinstance(step, Pick | Throw):
            options = self.options(steps, deal, left, gone)
            top = max((result.worth, -rank) for _, rank, result in options)
            best = [result for _, rank, result in options if (result.worth, -rank) == top]
            return mixed((result, Fraction(1, len(best))) for result in best)
        return self.next_card(*step, later, deal, left, gone)

    def options(self, steps, deal, left, gone):
        """Each with its name, its rank and its result."""
        step, *later = steps
        if isinstance(step, Pick):
            return [(o, n, self.onward(later, deal | {step.name: o}, left, gone)) for n, o in enumerate(step.options)]
        held = [(part, place) for part in step.sources for place in range(len(deal[part]))]
        throws = [thrown for size in step.sizes for thrown in combinations(held, size)]
        if not throws:
            raise order.Overdrawn
        found = []
        for thrown in throws:
            after = {p: [card for n, card in enumerate(deal[p]) if (p, n) not in thrown] for p in step.sources}
            after[step.part] = sorted(deal[part][place] for part, place in thrown)
            found.append((tuple(after[step.part]), len(thrown), self.onward(later, deal | after, left, gone)))
        return found

    def next_card(self, draw, later, deal, left, gone):
        if (draw.may_run_out and not left) or draw.is_complete(deal):
            return self.onward(later, deal, left, gone)
        if not left:
            raise order.Overdrawn
        results = []
        for card, copies in Counter(left).items():
            rest = left if self.replace else list((Counter(left) - Counter([card])).elements())
            after = deal | {draw.part: [*deal[draw.part], card]}
            results.append(
                (self.onward([*draw.picks, (draw,), *later], after, rest, gone), Fraction(copies, len(left)))
            )
        return mixed(results)


class RandomGame:
    """`query()` is the game in the product's words, and `steps` the same for the search."""

    def __init__(self, random, replace=False, one_discard=False, last_rule=False):
        self.random, self.replace = random, replace
        self.cards = random.choice(DECKS[:2] if replace else DECKS).split()
        self.left, self.known, self.sizes, self.steps = list(self.cards), {}, {}, []
        self.choices, self.in_order, self.gone, self.givens = {}, [], set(), []
        self.redraw() if one_discard else self.any_parts()
        if last_rule:
            self.add_last_rule()
        self.objective = self.number(final=one_discard)
        for name, choice in self.choices.items():
            if name.startswith("after") or random.random() < 0.5:
                self.objective = self.with_choice(self.objective, name, choice)
        self.maybe_give()

    def any_parts(self):
        for part in "abcd"[: self.random.randint(2, 3 if self.replace else 4)]:
            self.add_part(part)
            if self.random.random() < 0.2:
                self.steps.append(self.pick(f"after {part}", [False, True], of=list(self.sizes)))

    def redraw(self):
        random = self.random
        self.add_known("a", 2) if random.random() < 0.5 else self.add_fixed("a", random.randint(1, 2))
        self.add_discard("b")
        size = random.choice([None, None, 1])
        self.sizes["c"] = size or hq.count().of("b")
        self.steps.append(Draw("c", lambda d: len(d["c"]) == (size or len(d["b"]))))

    def add_part(self, part):
        random, earlier = self.random, list(self.sizes)
        kinds = ["known", "fixed", "pick", "until"] + ["rule", "until"] * bool(earlier)
        kind = random.choice(kinds + ["discard"] * 4 * bool(set(earlier) - self.gone))
        if kind == "known" and self.left:
            self.add_known(part, random.randint(1, min(2, len(self.left))))
        elif kind == "discard":
            self.add_discard(part)
        else:
            self.add_drawn(part, kind, earlier)

    def add_drawn(self, part, kind, earlier):
        random = self.random
        back = (
            Back(random.sample(earlier, 1), random.choice(["", "", "A"]))
            if earlier and random.random() < 0.25
            else None
        )
        self.steps += [back] * bool(back)
        {"until": self.add_until, "pick": self.add_picked, "rule": self.add_rule}.get(kind, self.add_fixed)(part)
        if back:
            self.sizes[part] = hq.reshuffled(self.sizes[part], *back.parts, cards=order.SETS.get(back.only))
            self.gone |= set(back.parts)

    def add_known(self, part, size):
        self.sizes[part] = self.known[part] = self.random.sample(self.left, size)
        for card in () if self.replace else self.known[part]:
            self.left.remove(card)

    def add_fixed(self, part, size=None):
        self.sizes[part] = size = size or self.random.randint(0, 2)
        self.steps.append(Draw(part, lambda d: len(d[part]) == size))

    def add_picked(self, part):
        self.steps.append(self.pick(f"size {part}", self.random.sample(range(3), 2), of=list(self.sizes)))
        self.sizes[part] = self.choices[f"size {part}"]
        self.steps.append(Draw(part, lambda d: len(d[part]) == d[f"size {part}"]))

    def add_rule(self, part):
        expression, meaning = order.of_parts(self.random, list(self.sizes), self.in_order)
        self.sizes[part] = expression % 2
        self.steps.append(Draw(part, lambda d: len(d[part]) == meaning(d) % 2))

    def add_until(self, part):
        self.in_order.append(part)
        test, holds = order.condition(self.random, order.of_parts(self.random, [*self.sizes, part], self.in_order))
        pick, must_agree = self.pick(f"stop {part}", [False, True], of=[*self.sizes, part]), self.random.random() < 0.7
        stop = self.choices[pick.name]
        self.sizes[part] = hq.until((test & stop if must_agree else test | stop) | (hq.count().of(part) == 2))
        join = all if must_agree else any
        self.steps.append(Draw(part, lambda d: len(d[part]) == 2 or join([holds(d), d[pick.name]]), (pick,), True))

    def add_last_rule(self):
        self.in_order.append("z")
        read = [part for part in self.sizes if self.random.random() < 0.3]
        test, holds = order.condition(self.random, order.of_parts(self.random, [*read, "z"], self.in_order))
        self.sizes["z"] = hq.until(test | (hq.count().of("z") == 2))
        self.steps.append(Draw("z", lambda d: len(d["z"]) == 2 or holds(d), (), True))

    def add_discard(self, part):
        free = [name for name in self.sizes if name not in self.gone]
        sources = self.random.sample(free, self.random.randint(1, min(2, len(free))))
        size = self.random.choice([None, None, [0, 1], [0, 2], [1], [1, 2]])
        self.sizes[part] = hq.discard(*sources, size=size, seen=list(self.sizes))
        self.steps.append(Throw(part, sources, size or range(9)))
        self.in_order = [name for name in self.in_order if name not in sources]

    def pick(self, name, options, of=()):
        self.choices[name] = hq.choose(*options).of(*of) if of else hq.choose(*options)
        return Pick(name, options)

    def number(self, final=False):
        """If it is `final`, it reads the kept and the drawn cards together, and the number that were thrown."""
        if not final:
            return order.of_parts(self.random, list(self.sizes), self.in_order, depth=2)
        (expression, meaning), cost = order.unordered(self.random), self.random.choice([0, 0, Fraction(1, 3)])
        costs = cost * hq.count().of("b") if cost else 0
        return order.Pair(expression.of("a", "c") - costs, lambda d: meaning(d["a"] + d["c"]) - cost * len(d["b"]))

    def with_choice(self, pair, name, choice):
        other = self.number()
        expression = hq.when(choice == 1, pair.expression, other.expression)
        return order.Pair(expression, lambda d: (pair if d[name] == 1 else other).meaning(d))

    def maybe_give(self):
        first = next((n for n, step in enumerate(self.steps) if self.chooses(step)), len(self.steps))
        before = [step.part for step in self.steps[:first] if isinstance(step, Draw)]
        if before and self.random.random() < 0.3:
            given = order.condition(self.random, order.of_parts(self.random, before, []))
            self.givens.append(given.expression)
            self.steps.insert(first, Given(given.meaning))

    @staticmethod
    def chooses(step):
        return isinstance(step, Pick | Throw) or (isinstance(step, Draw) and bool(step.picks))

    def query(self):
        deck = hq.Deck([hq.Card(name) for name in self.cards])
        return hq.deal(deck, **self.sizes, replace=self.replace).given(*self.givens)

    def searched(self):
        return Search(self.objective.meaning, self.replace).onward(self.steps, self.known, self.left, {})

    def first_options(self):
        """The worth of each, if nothing is drawn before the first choice. Otherwise None."""
        step, *later = self.steps or [None]
        if isinstance(step, Draw) and step.picks:
            steps, deal = [*step.picks, (step,), *later], self.known | {step.part: []}
        elif isinstance(step, Pick | Throw):
            steps, deal = self.steps, self.known
        else:
            return None
        options = Search(self.objective.meaning, self.replace).options(steps, deal, self.left, {})
        return {name: result.worth for name, _, result in sorted(options, key=lambda option: option[2].worth)}
