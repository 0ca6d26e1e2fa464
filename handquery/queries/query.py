"""The `Query`: every operator, with its arguments checked as the chain is built."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from threading import local
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from handquery.basics.arguments import spelt_as, with_spellings
from handquery.basics.exact import as_result
from handquery.basics.terminal import Text
from handquery.cards.generator import checked_size
from handquery.engine import UNCHANGED, changes_to_options
from handquery.errors import ExpressionError, QueryError, shorten
from handquery.expressions.lowered import primitives
from handquery.expressions.trees.coercion import as_condition, as_feature, check_ordered
from handquery.expressions.trees.tree import Tree
from handquery.queries import sampling
from handquery.queries.arguments import no_such_operator, sorting
from handquery.queries.chain import Chain, Link, run, run_exactly
from handquery.queries.games import best_played, first_options, objective_of
from handquery.queries.groups import Groups
from handquery.queries.rows.aggregates import Frequencies, Moments, extreme, median, nothing_matches
from handquery.queries.rows.base import Rows
from handquery.queries.rows.selectors import equals, negated
from handquery.queries.rows.suits import SuitsSource
from handquery.queries.rows.weighed import Weighed
from handquery.queries.simulations import followed_by
from handquery.results.estimate import Estimate, of_mean, wilson
from handquery.results.probability import Probability
from handquery.results.table import Table


class NoSuchIndexError(QueryError, IndexError):
    pass


@with_spellings
class Query:
    """A lazy, immutable question about hands, deals or your own items. `hands`, `deal` and `query` start one.

    A deferred operator gives a new query and computes nothing. An immediate one gives an answer.

    >>> flushes = hands(5).where(distinct("suit") == 1)
    >>> flushes
    hands(5).where(distinct('suit') == 1)
    >>> flushes.count()
    5148
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._kept = local()  # rows fill their tables as they run, so each thread has its own

    def where(self, *conditions: Any) -> "Query":
        """Deferred. Keep the items that meet every condition. An earlier condition guards the later ones.

        >>> hands(5).where(has(ACE), count(KING) / count(ACE) > 1).count()
        23436
        """
        return self._conditioned("where", conditions)

    def given(self, *conditions: Any) -> "Query":
        """Deferred. Like `where`, but it also narrows the denominator of `probability`. It runs before every `where`.

        >>> hands(2).given(has(ACE)).probability(count(ACE) == 2)
        1/33 = 3.03% (1 in 33)
        """
        self._chain.check_has_denominator("given")
        if self._chain.first_of("select"):
            raise QueryError("given() runs on the hands, before select() makes values of them. Put it first.")
        return self._conditioned("given", conditions)

    @spelt_as("q.then(step)", "q.then(step, times=10)", "q.then(step, until=condition)")
    def then(self, step: Callable[[Any], object], times: int | None = None, until: Any = None) -> "Query":
        """Deferred. Run `step(t)` on the state of `piles`: once, so many `times`, or `until` a condition holds.

        The condition is tested before each run. With both, the step is run at most `times` times.

        >>> def turn(t):
        ...     t.hand += t.deck.draw()
        >>> piles(deck=STANDARD, hand=[]).then(turn, until=has(ACE).of("hand")).mean(count().of("hand"))
        Fraction(53, 5)
        """
        return Query(followed_by(self._chain, step, times, until))

    def select(self, key: Any, /) -> "Query":
        """Deferred. A query of values: later operators take functions of the value.

        >>> hands(5).select(count(ACE)).where(lambda aces: aces >= 3).count()
        4560
        """
        tree = as_feature(key, "select")
        return self._then(f".select({tree!r})", Link("select", (tree,)))

    def select_many(self, function: Any, /) -> "Query":
        """Deferred. The items of each iterable that the function gives, one after another.

        >>> query(["As Kd Qh", "2c 3c"]).select_many(lambda h: h.subhands(2)).count()
        4
        """
        tree = as_feature(function, "select_many")
        return self._then(f".select_many({tree!r})", Link("select_many", (tree,)))

    def group_by(self, *keys: Any) -> Groups["Query"]:
        """Deferred. A mapping from each key that occurs (a tuple, if there are several) to its query.

        >>> dict(hands(2).group_by(count(ACE)).count())
        {0: 1128, 1: 192, 2: 6}
        """
        if not keys:
            raise QueryError("group_by needs a key, as in group_by(count(ACE)).")
        return Groups(self._chain, [as_feature(key, "group_by") for key in keys], Query)

    def order_by(self, key: Any = None, /, descending: bool = False) -> "Query":
        """Deferred. Sort by the key. Ties keep the order of an earlier `order_by`, and None counts as least.

        >>> hands(13).order_by(count(SPADES), descending=True).first()
        Hand('As Ks Qs Js Ts 9s 8s 7s 6s 5s 4s 3s 2s')
        """
        return self._then(*sorting("order_by", key, descending))

    def then_by(self, key: Any = None, /, descending: bool = False) -> "Query":
        """Deferred. Break the ties of the `order_by` just before.

        >>> hands(2).order_by(count(ACE), descending=True).then_by(count(RED), descending=True).first()
        Hand('Ah Ad')
        """
        return Query(self._chain.then_by(*sorting("then_by", key, descending)))

    def take(self, n: int) -> "Query":
        """Deferred. The first `n` items.

        >>> hands(2).take(2).to_list()
        [Hand('As Ah'), Hand('As Ad')]
        """
        return self._then(f".take({n})", Link("take", (checked_size(n, "The number to take"),)))

    def skip(self, n: int) -> "Query":
        """Deferred. All but the first `n` items.

        >>> hands(2).skip(1325).to_list()
        [Hand('2d 2c')]
        """
        return self._then(f".skip({n})", Link("skip", (checked_size(n, "The number to skip"),)))

    def distinct(self) -> "Query":
        """Deferred. Equal items once: look-alike hands from a deck with copies, or equal values after `select`.

        >>> hands(2, STANDARD * 2).count(), hands(2, STANDARD * 2).distinct().count()
        (5356, 1378)
        """
        return self._then(".distinct()", Link("distinct"))

    def up_to_suits(self) -> "Query":
        """Deferred. Your word that the whole query treats the suits alike, so that one hand can stand for its class.

        Counts stay those of all hands, but a function is called once for each class. `distinct()` gives each once.

        >>> hands(3).up_to_suits().count(), hands(3).up_to_suits().distinct().count()
        (22100, 1755)
        """
        return Query(replace(self._chain.then(".up_to_suits()"), source=SuitsSource.of(self._chain.source)))

    def best_play(self, objective: Any, /) -> "Query":
        """Deferred. The deal as it goes when every `choose` and `discard` makes the objective's mean greatest.

        Ties go to the first option, or the fewest cards moved. `mean()` and `variance()` are those of the objective.

        >>> played = deal(hand=choose(1, 2, 3)).best_play(has(ACE) - count() / 14)
        >>> played.mean(), played.max(count())
        (Fraction(10, 1547), 2)
        """
        return Query(best_played(self._chain, as_feature(objective, "best_play")))

    @run_exactly
    def choices(self, objective: Any, /) -> Table:
        """Immediate. Each option of the first choice, best first, with the objective's mean under best play after it.

        >>> deal(hand="Ah 2c", thrown=discard("hand", size=1), new=1).choices(count(RED).of("hand", "new"))
        thrown  mean   about
        2c       3/2  1.5000
        Ah       1/2  0.5000
        """
        return first_options(self._chain, as_feature(objective, "choices"))

    def options(
        self,
        engine: Literal["auto", "scan"] = UNCHANGED,
        workers: int = UNCHANGED,
        progress: bool | None = UNCHANGED,
        max_scan: int = UNCHANGED,
        max_memory: int = UNCHANGED,
    ) -> "Query":
        """Deferred. Set how the whole query runs. What is not passed stays as it was.

        At first: `engine="auto"` ("scan" visits every hand), `workers=1` (-1 is every core), `progress=None` (a bar
        on long work in a terminal or notebook), `max_scan` 200 million hands, and `max_memory` 2 GiB, in bytes.

        >>> hands(3).options(engine="scan").count(has(ACE))
        4804
        """
        changes = changes_to_options(
            engine=engine, workers=workers, progress=progress, max_scan=max_scan, max_memory=max_memory
        )
        chain = self._chain.then(f".options({', '.join(f'{name}={value!r}' for name, value in changes.items())})")
        return Query(replace(chain, options=replace(chain.options, **changes)))

    @run_exactly
    def count(self, *conditions: Any) -> int:
        """Immediate. How many items there are that meet the conditions.

        >>> hands(13).count(count(FOUR) == 3)
        26162863584
        """
        if not conditions:
            self._chain.check_no_idle_select("count")
        return self._listed(conditions).count()

    @run_exactly
    def probability(self, *conditions: Any) -> Probability:
        """Immediate. The matching items, as a share of all those that meet the `given` conditions.

        >>> deal(hole="Ah Ad", flop=3).where(has(ACE).of("flop")).probability()
        144/1225 = 11.76% (1 in 8.51)
        """
        self._chain.check_has_denominator("probability")
        if conditions and self._chain.first_of("where"):
            raise QueryError(
                "where(a).probability(b) could be joint or conditional. "
                "Write probability(a, b) for both at once, or given(a).probability(b) for b once a is known."
            )
        if not conditions:
            self._chain.check_no_idle_select("probability")
        return Probability(self._rows(conditions).weight(), self._chain.possible())

    @run_exactly
    def any(self, *conditions: Any) -> bool:
        """Immediate. Whether some item meets the conditions.

        >>> hands(5).any(count(ACE) == 5)
        False
        """
        if not conditions:
            self._chain.check_no_idle_select("any")
        return self._rows(conditions).any()

    @run_exactly
    def all(self, condition: Any) -> bool:
        """Immediate. Whether every item meets the condition.

        >>> hands(5).all(most("suit") >= 2)
        True
        """
        failing = negated(as_condition(condition))
        return not self._rows(key=failing).where(failing).any()

    @run
    def first(self, *conditions: Any) -> Any:
        """Immediate. The first item that meets the conditions, however rare.

        >>> hands(5).where(count(ACE) == 4, has("2c")).first()
        Hand('As Ah Ad Ac 2c')
        """
        for item in self._listed(conditions).iterate():
            return item
        raise nothing_matches("first")

    @run
    def to_list(self) -> list[Any]:
        """Immediate. Every item, if they fit in `max_memory`.

        >>> hands(4).where(count(ACE) == 4).to_list()
        [Hand('As Ah Ad Ac')]
        """
        return self._listed().to_list()

    @run
    def sample(self, n: int = 1, seed: int | str | None = None) -> list[Any]:
        """Immediate. A list of `n` independent draws, each by its exact chance, so one may come twice.

        >>> [hand.count(SPADES) for hand in hands(13).where(count(SPADES) == 12).sample(2, seed=1)]
        [12, 12]
        """
        drawn = self._rows().draw(checked_size(n, "The number of draws"), sampling.seeded(seed))
        if len(drawn) < n:
            raise nothing_matches("sample")
        return drawn

    @run_exactly
    def sum(self, key: Any = None, /) -> Any:
        """Immediate. The exact sum of the key over the items. After `select`, leave the key out.

        >>> hands(2).sum(count(ACE))
        204
        """
        self._listed()  # for only those that are equally likely can be added up
        return as_result(Moments(self._values(key, "sum")).sum)

    @run_exactly
    def mean(self, key: Any = None, /) -> Fraction:
        """Immediate. The exact mean of the key. After `select`, leave the key out.

        >>> hands(5).mean(count(ACE))
        Fraction(5, 13)
        """
        return Moments(self._values(key, "mean")).mean

    @run_exactly
    def variance(self, key: Any = None, /) -> Fraction:
        """Immediate. The exact population variance of the key. After `select`, leave the key out.

        >>> hands(1).variance(count(RED))
        Fraction(1, 4)
        """
        return Moments(self._values(key, "variance")).variance

    @run_exactly
    def median(self, key: Any = None, /) -> Any:
        """Immediate. The middle value of the key, or the exact mean of two. After `select`, leave the key out.

        >>> hands(13).median(bridge.hcp), hands(1).median(count(RED))
        (10, Fraction(1, 2))
        """
        return median(self._values(key, "median"))

    @run_exactly
    def min(self, key: Any = None, /) -> Any:
        """Immediate. The least value of the key, passing over None. After `select`, leave the key out.

        >>> hands(13).min(most("suit"))
        4
        """
        return extreme(self._values(key, "min"), primitives.smaller, "minimum")

    @run_exactly
    def max(self, key: Any = None, /) -> Any:
        """Immediate. The greatest value of the key, passing over None. After `select`, leave the key out.

        >>> hands(5).max(lowest())
        KING
        """
        return extreme(self._values(key, "max"), primitives.larger, "maximum")

    def min_by(self, key: Any, /) -> Any:
        """Immediate. An item with the least value of the key.

        >>> hands(13).min_by(bridge.hcp).count(FACE | ACE)
        0
        """
        return self._first_with(as_feature(key, "min_by"), self.min(key))

    def max_by(self, key: Any, /) -> Any:
        """Immediate. An item with the greatest value of the key.

        >>> hands(4).max_by(count(ACE))
        Hand('As Ah Ad Ac')
        """
        return self._first_with(as_feature(key, "max_by"), self.max(key))

    @run
    def estimate(self, trials: int = 100_000, seed: int | str | None = None, *, mean: Any = None) -> Estimate:
        """Immediate. `probability()` by sampling, for what cannot be counted. With `mean=e`, `mean(e)` instead.

        >>> hands(13).where(lambda h: "As Ks" in str(h)).estimate(1000, seed=1)
        about ... (an estimate from 1,000 trials; 95% interval ...)
        """
        key = None if mean is None else as_feature(mean, "mean")
        if key is None:
            self._chain.check_no_idle_select("estimate")
        seen = sampling.sampled(self._chain, key, trials, seed)
        if key is None:
            return wilson(sum(times for _, times in seen), int(trials))
        moments = Moments(seen)
        if moments.count < 2:
            raise QueryError("Too few trials met the conditions to estimate a mean. Write given(...), or try more.")
        return of_mean(moments.mean, moments.variance, moments.count)

    @run
    def explain(self) -> str:
        """Immediate. How the query will be answered, how large that is, and which condition forces a scan.

        >>> hands(5).where(count(FOUR) == 3).explain()
        2,598,960 hands can be dealt.
        A diagram of 2 layers, ... keeps 4,512 hands.
        The answer is counted, and no scan visits the hands.
        """
        return Text("\n".join(self._rows().explain()))

    @run
    def __iter__(self) -> Iterator[Any]:
        return self._listed().iterate()

    @run
    def __getitem__(self, index: int) -> Any:
        if isinstance(index, bool) or not isinstance(index, Integral):
            raise QueryError(f"An index is a whole number, not {shorten(repr(index))}. For a range, skip(a).take(n).")
        rows = self._listed()
        place = int(index) if index >= 0 else int(index) + rows.count()
        for item in rows.at([place] if place >= 0 else []):
            return item
        raise NoSuchIndexError(f"The query has no item {index}. Ask count() for how many it has.")

    @run_exactly
    def __contains__(self, item: object) -> bool:
        return self._listed().contains(item)

    def __bool__(self) -> NoReturn:
        raise ExpressionError("A query has no truth value. Write q.any() or q.count(), and join conditions in where().")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise no_such_operator(name, self, vars(Query))

    def __repr__(self) -> str:
        return self._chain.spelling

    def __reduce__(self) -> tuple[Any, ...]:
        return Query, (self._chain,)

    def _then(self, spelling: str, *links: Link) -> "Query":
        return Query(self._chain.then(spelling, *links))

    def _conditioned(self, operator: str, conditions: tuple[Any, ...]) -> "Query":
        trees = list(map(as_condition, conditions))
        return self._then(f".{operator}({', '.join(map(repr, trees))})", *(Link(operator, (tree,)) for tree in trees))

    def _rows(self, conditions: tuple[Any, ...] = (), key: Tree | None = None) -> Weighed:
        """A plan is kept, so that q[i] in a loop compiles once, unless a user's function had a part in it."""
        trees = list(map(as_condition, conditions))
        self._chain.check_question(trees, key)
        rows: Weighed = getattr(self._kept, "rows", None) or self._chain.rows()
        if self._chain.may_keep_plan:
            self._kept.rows = rows
        for tree in trees:
            rows = rows.where(tree)
        return rows

    def _listed(self, conditions: tuple[Any, ...] = ()) -> Rows:
        rows: Rows = self._rows(conditions).listable()
        return rows

    def _values(self, key: Any, operator: str) -> Frequencies:
        tree = None if key is None else as_feature(key, operator)
        if tree is None and self._chain.deals_hands and not (tree := objective_of(self._chain)):
            self._chain.rows()  # which refuses a choice that is not played
            raise QueryError(f"{operator}() needs a value of each hand, as in {operator}(count(ACE)).")
        if operator in ("min", "max", "median") and (ordered := tree or self._chain.selected):
            check_ordered(ordered)
        rows = self._rows(key=tree)
        if operator in ("sum", "mean"):
            return rows.averaged(tree)
        return rows.spread(tree) if operator == "variance" else rows.frequencies(tree)

    def _first_with(self, key: Tree, value: Any) -> Any:
        return self._then("", Link("where", (equals(key, value),))).first()
