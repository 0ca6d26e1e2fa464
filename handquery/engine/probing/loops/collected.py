"""A collection that a function has made from a hand's cards, and which facts each thing done with it reveals.

No particular hand is involved. The collection is described by what each card of the deck would put into it. Each method
stands for one thing that Python can do with it, and gives either another `Collected` or the facts that fix the result.

Take `[c.suit for c in h]`. To know the whole list is to know the sequence of the suits:

>>> suits = Collected.of({card.name: (card.suit,) for card in STANDARD}, Form.LIST, most=13)
>>> def aspects(facts):
...     return [fact.aspect.name for fact in facts]
>>> aspects(suits.whole)
['SEQUENCE']

Sorting it loses the order, a set of it loses the repeats, and the length of that set loses which suits they were:

>>> aspects(suits.as_sorted().whole), aspects(suits.as_set().bag), aspects(suits.as_set().length())
(['BAG'], ['PRESENT'], ['DISTINCT'])

The values of its Counter, in any order, show only the pattern:

>>> aspects(suits.as_counter().sizes().bag)
['PATTERN']
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

from handquery.engine.probing.loops.facts import Aspect, Fact, ValuesByCard
from handquery.engine.probing.loops.inert import fields_of, fingerprint, is_immutable
from handquery.expressions.lowered.values import identity
from handquery.functions.syntax import CannotAnalyse

Facts = list[Fact]

_MOST_PAIRS = 100_000
# Where other loops add to the same collection, it matters which values they share.
_BESIDE_OTHERS = {Aspect.DISTINCT: Aspect.PRESENT, Aspect.PATTERN: Aspect.BAG}


class Form(Enum):
    LAZY = auto()  # a generator, which can be read once
    LIST = auto()
    SORTED = auto()
    SET = auto()
    COUNTER = auto()


@dataclass(frozen=True)
class Collected:
    form: Form
    values: ValuesByCard | None  # None once its items no longer come card by card, as a Counter's sizes don't
    items: Sequence[Any]  # every item that it could hold
    bag: Facts  # these fix which items it holds, and how often
    whole: Facts  # and these fix their order too
    most: int  # items that it could hold, repeats included
    in_hand_order: bool = False
    is_shared: bool = False  # with other loops
    may_wait: bool = True  # a generator gives the same whenever it is read
    pattern: Facts | None = None  # if its items are a Counter's (value, size) pairs: what fixes the sizes
    is_borrowed: bool = False  # it was passed to a helper, so a list that the helper returns may have another name

    @classmethod
    def of(cls, values: ValuesByCard, form: Form, **more: Any) -> "Collected":
        items = _different(list(chain.from_iterable(values.values())))
        bag = [Fact(Aspect.BAG, values)]
        whole = bag if form is Form.SORTED else [Fact(Aspect.SEQUENCE, values)]
        return cls(form, values, items, bag, whole, in_hand_order=form is not Form.SORTED, **more)

    def fact(self, aspect: Aspect, of_item: Callable[[Any], Any] = lambda item: item) -> Facts:
        if self.values is None:
            return self.bag
        values = {name: tuple(map(of_item, given)) for name, given in self.values.items()}
        return [Fact(_BESIDE_OTHERS.get(aspect, aspect) if self.is_shared else aspect, values)]

    def length(self) -> Facts:
        return self.fact(Aspect.DISTINCT) if self._is_of_keys else self.fact(Aspect.SUM, lambda _: 1)

    def truth(self) -> Facts:
        return self.fact(Aspect.ANY, lambda _: True)

    def total(self) -> Facts:
        if not all(isinstance(item, int | Fraction) for item in self.items):  # floats round by their order
            raise CannotAnalyse("it adds up values such as floats, whose sum depends on their order")
        is_a_fraction = self.fact(Aspect.ANY, lambda item: isinstance(item, Fraction))  # or else an int
        return self.fact(Aspect.PRESENT if self._is_of_keys else Aspect.SUM) + is_a_fraction

    def extreme(self, greatest: bool) -> Facts:
        places = {identity(item): place for place, item in enumerate(self._ascending()[:: 1 if greatest else -1], 1)}
        return self.fact(Aspect.GREATEST, lambda item: places[identity(item)])

    def occurrences(self, aspect: Aspect, wanted: Any) -> Facts:
        """Whether (ANY) or how often (SUM) it holds that value."""
        try:
            return self.fact(aspect, lambda item: wanted in ({item} if self._is_of_keys else [item]))
        except Exception:
            raise CannotAnalyse("its values cannot be compared with what is looked for") from None

    def as_list(self, form: Form = Form.LIST) -> "Collected":
        if self._is_of_keys:
            return replace(self.keys(), form=form, values=None, is_borrowed=False, in_hand_order=False)
        return replace(self, form=form, is_borrowed=False, may_wait=self.may_wait or form is not Form.LAZY)

    def as_sorted(self) -> "Collected":
        self._ascending()
        listed = self.as_list(Form.SORTED)
        return replace(listed, whole=listed.bag, in_hand_order=False, pattern=None)

    def as_set(self) -> "Collected":
        if self._is_of_keys:
            return self.keys()
        self._check_unequal()
        present = self.fact(Aspect.PRESENT)
        # A set's own order depends on that in which its items came.
        whole = self.fact(Aspect.FIRSTS) if self.in_hand_order else present if self.form is Form.SORTED else self.whole
        return replace(self, form=Form.SET, bag=present, whole=whole, pattern=None)

    def as_counter(self) -> "Collected":
        if self._is_of_keys:
            raise CannotAnalyse("it makes a Counter of a set or of another Counter")
        return replace(self, form=Form.COUNTER, whole=self.as_set().whole + self.bag, pattern=None)

    def keys(self) -> "Collected":
        return self if self.form is Form.SET else replace(self, form=Form.SET, bag=self.fact(Aspect.PRESENT))

    def sizes(self) -> "Collected":
        if self.is_shared:  # the other loops may make them larger than `most`
            raise CannotAnalyse("it reads the sizes of a Counter that several loops fill")
        return Collected(Form.LIST, None, range(1, self.most + 1), self.fact(Aspect.PATTERN), self.whole, self.most)

    def pairs(self) -> "Collected":
        self._check_unequal()
        sizes = self.sizes()
        if len(self.items) * self.most > _MOST_PAIRS:
            raise CannotAnalyse("its Counter could hold too many different pairs")
        pairs = [(item, size) for item in self.items for size in sizes.items]
        return replace(sizes, items=pairs, bag=self.bag, pattern=sizes.bag)

    def mapped(self, give: Callable[[Any], list[Any]], form: Form) -> "Collected":
        """What a comprehension makes of it, where `give` lists what that yields for one item."""
        source = self.as_list(Form.LAZY)
        given = {identity(item): tuple(give(item)) for item in source.items}
        more = {"may_wait": source.may_wait or form is not Form.LAZY, "is_shared": self.is_shared}
        items = _different(list(chain.from_iterable(given.values())))
        most = self.most * max([1, *map(len, given.values())])
        if source.values is None:
            bag = self.pattern if self.pattern and self.sees_only_sizes(give) else source.bag
            return Collected(form, None, items, bag, source.whole, most, **more)  # type: ignore[arg-type]
        values = {
            name: tuple(chain.from_iterable(given[identity(item)] for item in each))
            for name, each in source.values.items()
        }
        result = Collected.of(values, form, most=most, **more)
        return result if self.in_hand_order else replace(result, whole=self.whole, in_hand_order=False)

    def sees_only_sizes(self, give: Callable[[Any], list[Any]]) -> bool:
        """Whether, of a Counter's pairs, those of one size all give the same."""
        given = [(pair[1], tuple(give(pair))) for pair in self.items]
        return len(_different(given)) == self.most

    @property
    def _is_of_keys(self) -> bool:
        return self.form in (Form.SET, Form.COUNTER)

    def _check_unequal(self) -> None:
        """1 and True are different items to us, but a set keeps whichever comes first, and `count` counts both."""
        if len(set(self.items)) < len(self.items):
            raise CannotAnalyse("some of its values are equal but not alike, as 1 and True are")

    def _ascending(self) -> list[Any]:
        """Its possible items, if each is less than the next. Among ties, or sets, their order would decide."""
        try:
            ascending = sorted(self.items)
            if all(left < right for left, right in pairwise(ascending)) and all(map(is_immutable, ascending)):
                return ascending
        except Exception:
            pass
        raise CannotAnalyse("its values have ties, or no order")


# The built-in functions that make one collection from another.
MAKERS: dict[Any, Callable[[Collected], Collected]] = {
    list: Collected.as_list,
    tuple: Collected.as_list,
    sorted: Collected.as_sorted,
    set: Collected.as_set,
    frozenset: Collected.as_set,
    Counter: Collected.as_counter,
}


def _different(items: list[Any]) -> list[Any]:
    for item in items:
        # A dataclass that is not frozen was made by the loop itself, and no use that is understood lets go of it.
        fingerprint(item if is_immutable(item) else (type(item), *fields_of(item)), frozen=True)
        if callable(item):
            raise CannotAnalyse("its values are functions")
    return list({identity(item): item for item in items}.values())
