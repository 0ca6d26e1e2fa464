"""The result of `group_by`."""

from collections import Counter, defaultdict
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from typing import Any, TypeVar

from toolz import valmap

from handquery.basics.arguments import with_spellings
from handquery.basics.terminal import Text
from handquery.engine import check_list
from handquery.errors import QueryError, shorten
from handquery.expressions.trees.coercion import as_condition, as_feature
from handquery.expressions.trees.tree import Tree, heading_of
from handquery.queries.chain import Chain, Link, run, run_exactly
from handquery.queries.rows.aggregates import Frequencies, Moments
from handquery.queries.rows.selectors import is_key, joint_key, tupled
from handquery.queries.sampling import sampled
from handquery.results.estimate import wilson
from handquery.results.keyed import Keyed, stored_key
from handquery.results.probability import Probability
from handquery.results.table import Estimates, Means, Probabilities, Table

Q = TypeVar("Q")  # a query

_BYTES_PER_ROW = 300


@with_spellings
class Groups(Mapping[Any, Q]):
    """What `group_by` gives: a mapping from each key that occurs to the query of its items.

    >>> groups = hands(5).group_by(count(ACE))
    >>> list(groups), groups[4].count(has(KING))
    ([0, 1, 2, 3, 4], 4)
    """

    def __init__(self, chain: Chain, keys: list[Tree], as_query: Callable[[Chain], Q]) -> None:
        self._chain, self._keys, self._key, self._as_query = chain, keys, joint_key(keys), as_query
        self._kept: Table | None = None

    def count(self, *conditions: Any) -> Table:
        """Immediate. How many items have each key, of those that meet the conditions.

        >>> hands(13).group_by(pattern("suit")).count()["4333"]
        66905856160
        """
        if conditions:
            links = [Link("where", (as_condition(condition),)) for condition in conditions]
            return Groups(self._chain.then("", *links), self._keys, self._as_query).count()
        if self._chain.source.by_chance:
            self._chain.rows().listable()  # which says why they cannot be counted
        return self._weights()

    @run_exactly
    def probability(self) -> Probabilities:
        """Immediate. The probability of each key, as a mapping that prints as a table.

        >>> hands(2).group_by(count(ACE)).probability()[2]
        1/221 = 0.45% (1 in 221)
        """
        self._chain.check_has_denominator("probability")
        possible = self._chain.possible()
        return Probabilities(valmap(lambda n: Probability(n, possible), self._weights()), self._headings)

    @run_exactly
    def mean(self, key: Any, /) -> Means:
        """Immediate. The mean of an expression in each group, as a mapping that prints as a table.

        >>> hands(5).group_by(count(ACE)).mean(count(KING))[4]
        Fraction(1, 12)
        """
        averaged = as_feature(key, "mean")
        moments: dict[Any, Moments] = defaultdict(Moments)
        self._chain.check_question([], tupled([self._key, averaged]))
        for (group, value), times in self._chain.rows().averaged(averaged, by=self._key):
            moments[self._checked(group, len(moments))].add(value, times)
        return Means(valmap(lambda each: each.mean, moments), self._headings)

    @run
    def estimate(self, trials: int = 100_000, seed: int | str | None = None) -> Estimates:
        """Immediate. `probability()` by sampling, as a mapping from each key that was seen to an `Estimate`.

        >>> hands(5).group_by(count(ACE)).estimate(1000, seed=1)[0]
        about 6...% (an estimate from 1,000 trials; 95% interval ...)
        """
        hits = self._added_up(sampled(self._chain, self._key, trials, seed))
        return Estimates(valmap(lambda n: wilson(n, int(trials)), hits), self._headings, int(trials))

    @run
    def explain(self) -> str:
        """Immediate. How `count()` will be answered.

        >>> hands(5).group_by(count(ACE)).explain()
        2,598,960 hands can be dealt...
        """
        return Text("\n".join(self._chain.rows().explain(self._key)))

    def __getitem__(self, key: Any) -> Q:
        return self._group(stored_key(key, self._weights()))

    def __contains__(self, key: object) -> bool:
        return key in self._weights()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._weights())

    def __len__(self) -> int:
        return len(self._weights())

    def items(self) -> ItemsView[Any, Q]:
        """Immediate. Each key with its query.

        >>> [(aces, group.count()) for aces, group in hands(1).group_by(count(ACE)).items()]
        [(0, 48), (1, 4)]
        """
        return {key: self._group(key) for key in self._weights()}.items()

    def values(self) -> ValuesView[Q]:
        """Immediate. Each key's query.

        >>> [group.count() for group in hands(1).group_by(count(ACE)).values()]
        [48, 4]
        """
        return dict(self.items()).values()

    def __repr__(self) -> str:
        return self._chain.spelling + self._spelling

    @property
    def _spelling(self) -> str:
        return f".group_by({', '.join(map(repr, self._keys))})"

    @property
    def _headings(self) -> list[str]:
        return [heading_of(key).replace("<lambda>", "key") for key in self._keys]

    def _group(self, key: Any) -> Q:
        spelling = f"{self._spelling}[{key!r}]"
        return self._as_query(self._chain.then(spelling, Link("where", (is_key(self._key, key),))))

    @run_exactly
    def _weights(self) -> Table:
        """How many items have each key or, if they are not equally likely, the chance of each."""
        if self._kept is not None:
            return self._kept
        self._chain.check_question([], self._key)
        table = Table(self._added_up(self._chain.rows().frequencies(self._key)), self._headings)
        if self._chain.may_keep_plan and not self._key.functions:
            self._kept = table
        return table

    def _added_up(self, frequencies: Frequencies) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for key, times in frequencies:
            counts[self._checked(key, len(counts))] += times
        return counts

    def _checked(self, key: Any, rows: int) -> Any:
        check_list(rows, _BYTES_PER_ROW, self._chain.options)
        try:
            hash(key)
        except TypeError:
            raise QueryError(f"{shorten(repr(key))} cannot be a key. Return a tuple or a frozenset instead.") from None
        if hasattr(key, "__next__"):
            raise QueryError("A key function returned a generator, and no two of those are equal. Wrap it in tuple().")
        return key


def table_of(groups: Groups[Any]) -> Keyed[Any]:
    """What a prompt shows for them."""
    return groups.probability() if groups._chain.source.by_chance else groups.count()
