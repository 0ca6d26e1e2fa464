"""Rows dealt by rules. Their deals are not equally likely, so they have chances, and no number and no list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any, NoReturn

from more_itertools import chunked

from handquery.basics.lazy import lazy
from handquery.cards.card import Card
from handquery.engine.chances import Chances, chances, paths_to
from handquery.engine.draws.paths import Paths
from handquery.engine.question import Question
from handquery.engine.running import progress
from handquery.engine.running.budget import check_list
from handquery.engine.running.options import Options
from handquery.engine.running.scan import Scan
from handquery.engine.spaces.process import Dealer, Process
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.evaluate import Evaluator
from handquery.expressions.tree import Tree, lower
from handquery.functions.guards import Functions
from handquery.queries.lists import bytes_of
from handquery.queries.rows import Rows, Selecting
from handquery.queries.selectors import fused

_PILOT, _ENOUGH_PASSES = 200, 10  # deals that are tried to see whether rejection will do
_MOST_REJECTED = 20_000  # in a row, where there is no other way


@dataclass(frozen=True)
class ProcessSource:
    process: Process
    deals_cards = by_chance = True

    @property
    def functions(self) -> Functions:
        return frozenset().union(*(rule.functions for rule in self.process.rules.values()))

    @property
    def never_changes(self) -> bool:
        return not self.functions

    def rows(self, options: Options) -> Rows:
        return ChanceRows(self.process, options)


@dataclass
class ChanceRows(Selecting):
    process: Process
    options: Options
    conditions: tuple[Tree, ...] = ()
    selected: Tree | None = None

    def __post_init__(self) -> None:
        self.deck = self.process.deck

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise not_equally_likely()

    iterate = check_full_pass = count = size = order_by = take = skip = distinct = select_many = contains = at = _refuse

    def check(self, key: Tree | None) -> None:
        Question.of(self.process, self.conditions, self._key(key), self.options)

    def weight(self) -> Fraction:
        return self._chance

    @lazy
    def _chance(self) -> Fraction:
        return Fraction(sum(chance for _, chance in chances(self.process, self.conditions, None, self.options).chances))

    def frequencies(self, key: Tree | None) -> Iterable[tuple[Any, Any]]:
        return self._chances(key).chances

    def _chances(self, key: Tree | None) -> Chances:
        key = self._key(key)
        return chances(self.process, self.conditions, key and fused(key), self.options)

    def any(self) -> bool:
        return self._chance > 0

    @property
    def draws_directly(self) -> bool:
        return True

    def draw(self, number: int, random: Random) -> list[Any]:
        progress.begin("drawing", "deals", number)
        found: list[Any] = []
        for item in islice(self._exactly(number, random) if self._paths else self._by_rejection(random), number):
            found.append(item)
            check_list(number, bytes_of(found[0]), self.options)
            progress.advance(1)
        return found

    def _by_rejection(self, random: Random) -> Iterator[Any]:
        rejected = 0
        while rejected < _MOST_REJECTED:
            passed = list(self._scan.sift([self._dealer.deal(_shuffled(self.process.space.pool, random))]))
            rejected = 0 if passed else rejected + 1
            yield from passed
        raise TooLargeError(
            f"None of {_MOST_REJECTED:,} random deals met the conditions, and they need too many states for such "
            "deals to be drawn directly. Loosen them."
        )

    def _exactly(self, number: int, random: Random) -> Iterator[Any]:
        assert self._paths
        (paths, value), pool = self._paths, self.process.space.pool
        orders = paths.ahead_of(value)[0]
        for indices in chunked((random.randrange(orders) for _ in range(number if orders else 0)), 200):
            for order in paths.orders(value, indices, len(pool)).tolist():
                yield from self._scan.sift([self._dealer.deal(pool[place] for place in order)])

    @lazy
    def _paths(self) -> tuple[Paths, int] | None:
        """The way to the deals that meet the conditions, if those are too rare to wait for."""
        random, pool = Random(0), self.process.space.pool
        pilot = (self._dealer.deal(_shuffled(pool, random)) for _ in range(_PILOT))
        if not self.conditions or len(list(islice(self._scan.sift(pilot), _ENOUGH_PASSES))) == _ENOUGH_PASSES:
            return None
        return paths_to(self.process, self.conditions, self.options)

    @lazy
    def _dealer(self) -> Dealer:
        return Dealer(self.process)

    @lazy
    def _scan(self) -> Scan:
        scope = self.process.scope(one_by_one=True)
        tests = [Evaluator(lower(condition, scope)) for condition in self.conditions]
        return Scan(self.process.space, tests, Evaluator(lower(self.selected, scope)) if self.selected else None)

    def explain(self, key: Tree | None = None) -> list[str]:
        opening = "Some sizes are rules, so each deal is weighed by its chance."
        try:
            return [opening, *self._chances(key).explanation]
        except TooLargeError as refusal:
            return [opening, str(refusal)]


def not_equally_likely() -> QueryError:
    return QueryError(
        "With until(...) or a size that is an expression, deals are not equally likely, so they cannot be counted or "
        "listed. Ask for probability(), mean(...) or group_by(...).probability(), or see some with sample()."
    )


def _shuffled(pool: Sequence[Card], random: Random) -> Iterator[Card]:
    """Lazily, since most rules stop long before the deck does."""
    cards = list(pool)
    for left in range(len(cards), 0, -1):
        place = random.randrange(left)
        yield cards[place]
        cards[place] = cards[left - 1]
